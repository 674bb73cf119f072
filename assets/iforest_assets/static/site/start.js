// On the static site: show the lesson's text, start Python in a worker, and join it to the page.

{
  const query = new URLSearchParams(location.search)
  const held = document.getElementById("previews")
  const pick = (table, key) => (Object.hasOwn(table, key) ? table[key] : null)
  const previews = JSON.parse(held.textContent)
  const lessons = pick(previews, query.get("lang")) ?? previews.en
  const starting = document.getElementById("starting")
  const isBare = [...query.keys()].every((name) => ["lang", "theme", "mode", "tour", "at"].includes(name))
  starting.innerHTML = pick(lessons, query.get("lesson")) ?? (isBare ? lessons.start : lessons.cuts)
  if (lessons !== previews.en) document.documentElement.lang = query.get("lang")
  const [label, progress] = starting.querySelectorAll("label, progress")

  const worker = new Worker("assets/site/worker.js", { type: "module" })
  worker.postMessage({ query: location.search, bytes: Number(held.dataset.bytes) })
  const fail = (error) => {
    label.replaceChildren(Object.assign(document.createElement("b"), { textContent: label.dataset.failed }))
    console.error(error)
  }

  const start = (first) => {
    starting.remove()
    page = openLab()
    page.receive(JSON.parse(first))
    page.connect((request) => worker.postMessage({ request: JSON.stringify(request) }))
  }
  let page

  worker.onerror = fail
  worker.onmessage = ({ data }) => {
    if (data.progress) progress.value = data.progress
    if (data.error) fail(data.error)
    if (data.first) start(data.first)
    if (data.answer) page.receive(JSON.parse(data.answer))
  }
}
