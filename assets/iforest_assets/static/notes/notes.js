// The speaker's window. It shows what the lab's tab sends it, and needs no server.

const CLICKER = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 }
const name = location.hash.slice(1)
const channel = new BroadcastChannel(name)
const kept = JSON.parse(sessionStorage.getItem(name)) ?? { began: Date.now() } // for a reload
const keep = (changes) => sessionStorage.setItem(name, JSON.stringify(Object.assign(kept, changes)))

function show({ notes, frame: { lang, dir, style } }) {
  const focused = document.activeElement.id
  Object.assign(document.documentElement, { lang, dir, style })
  document.body.innerHTML = notes
  document.title = document.querySelector("main").dataset.title
  document.getElementById(focused)?.focus()
  document.querySelector("[aria-current]").scrollIntoView({ block: "nearest" })
  showTime()
}

function showTime() {
  const seconds = Math.floor((Date.now() - kept.began) / 1000)
  document.querySelector("time")?.replaceChildren(`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`)
}

// Without notes, the tour has ended or its tab is loading. The last ones stay in sight.
channel.onmessage = ({ data }) => {
  if (Array.isArray(data)) return // a request from another window like this one
  document.body.classList.toggle("away", !data.notes)
  if (!data.notes) return
  keep({ last: data })
  show(data)
}

// A clicker types into whichever window has the focus, and that is often this one.
addEventListener("keydown", (event) => {
  if (!(event.code in CLICKER) || event.ctrlKey || event.metaKey || event.altKey) return
  event.preventDefault()
  const isMirrored = event.code.startsWith("Arrow") && document.dir === "rtl"
  channel.postMessage(["advance", CLICKER[event.code] * (isMirrored ? -1 : 1)])
})

addEventListener("click", ({ target }) => {
  const button = target.closest("button")
  if (button?.dataset.request) channel.postMessage(JSON.parse(button.dataset.request))
  if (button?.id === "clock") keep({ began: Date.now() })
  showTime()
})

document.body.classList.add("away")
if (kept.last) show(kept.last)
setInterval(showTime, 250)
channel.postMessage(["hello"])
