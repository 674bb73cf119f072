// The static site's way in: show the picture, start Python in a worker, and let it take over.

const byId = (id) => document.getElementById(id)
const create = (tag, properties) => Object.assign(document.createElement(tag), properties)
const PARSED = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))

class Site {
  query = location.search // as it was before the page rewrote it

  constructor(about) {
    const query = new URLSearchParams(location.search)
    const lang = Object.hasOwn(about.words, query.get("lang")) ? query.get("lang") : "en"
    this.about = about
    this.folder = about.folder
    this.words = about.words[lang]
    this.prepared = new Prepared(this, about)
    // Before the first paint. The lab sets the same once it is shown.
    Object.assign(document.documentElement, { lang, dir: this.words.dir })
    if (query.get("theme") === "dark") document.documentElement.style = about.dark

    const obstacle = location.protocol === "file:" ? "from_file" : origin === "null" ? "sandboxed" : null
    if (obstacle) PARSED.then(() => this.explain(byId(obstacle)))
    else this.start(query.get("lesson")).catch((error) => this.fail(error))
  }

  explain(reason) {
    reason.hidden = false
    Object.assign(reason.querySelector("a") ?? {}, { href: location.href, textContent: location.href })
  }

  async start(lesson) {
    const { prepared } = this
    const hasPlots = prepared.lesson && prepared.lesson !== prepared.story
    const opened = Promise.all([prepared.lesson && prepared.opening(), PARSED])
    // Python's download waits for what the picture needs.
    const needed = Promise.allSettled([hasPlots ? this.bokehAddress() : prepared.lesson && prepared.storyBook])
    if (hasPlots) this.loadBokeh().catch((error) => this.fail(error))
    const [opening] = await opened
    Object.assign(byId("loading"), { hidden: false, ariaLabel: this.words.starting })
    if (!window.openLab) throw new Unfetched("lab.js")
    if (opening) this.show(opening)
    else this.showTitle(lesson)
    await needed
    await this.startPython()
  }

  showTitle(lesson) {
    const { titles, name, starting } = this.words
    const title = create("h1", { innerHTML: Object.hasOwn(titles, lesson) ? titles[lesson] : name })
    byId("starting").replaceChildren(title, create("p", { innerHTML: starting }))
  }

  get page() {
    if (!this.openPage) {
      const page = (this.openPage = openLab())
      const acknowledge = page.whileStarting.bind(page)
      page.whileStarting = () => this.standIn(acknowledge)
    }
    return this.openPage
  }

  show(answer) {
    byId("starting")?.remove()
    this.page.receive(answer)
  }

  // Until Python is ready, answer whatever has been prepared. From the first request that has not, all wait.
  async standIn(acknowledge) {
    const { page } = this
    const request = page.waiting.find(({ action }) => action !== "point_at")
    if (!request || request.isUnprepared) return acknowledge()
    page.out = request
    const answer = await this.prepared.answerTo(request, page.content).catch(() => null)
    if (answer) {
      page.waiting = page.waiting.filter((other) => other !== request)
      this.tellPython({ replay: JSON.stringify(request) })
      page.receive(answer)
    } else {
      request.isUnprepared = true
      page.out = null
      page.sendNext()
    }
  }

  tellPython(message) {
    if (!this.worker) {
      this.worker = new Worker(`${this.folder}/site/worker.js`, { type: "module" })
      this.worker.onerror = (event) => this.fail(event.message ?? new Unfetched("worker.js"))
      this.worker.onmessage = ({ data }) => this.hear(data).catch((error) => this.fail(error))
      this.worker.postMessage({ query: this.query })
    }
    this.worker.postMessage(message)
  }

  // One after another, so that Python starts on the first while the last is on its way.
  async startPython() {
    const bytes = this.about.python.reduce((sum, [, size]) => sum + size, 0)
    const counter = () => new TransformStream({
      transform(piece, next) {
        byId("loading").value += (0.85 * piece.length) / bytes
        next.enqueue(piece)
      },
    })
    this.tellPython({})
    for (const [name] of this.about.python) {
      const file = await this.fetch(`python/${name}`)
      this.tellPython({ name, packed: await new Response(file.body.pipeThrough(counter())).blob().catch(Unfetched.raise) })
    }
    await this.bokehAddress()
  }

  async hear({ isReady, answer, error }) {
    if (error) throw error
    const { page } = this
    const draw = { action: "draw", arguments: [], lesson: null }
    const send = (request) => this.tellPython({ request: JSON.stringify(request) })
    if (isReady) {
      page.waiting.unshift(draw)
      return page.connect(send)
    }
    const { opening, ...drawn } = JSON.parse(answer)
    if (opening) {
      const prepared = await this.prepared.opening(opening, page.content.frame).catch(() => null)
      if (!prepared) return send(draw)
      page.waiting.unshift(draw)
      return this.show(prepared)
    }
    this.show(drawn)
    if (!byId("loading").hidden) this.finish()
  }

  finish() {
    byId("loading").hidden = true
    // There is none on plain http, and a browser may refuse one. The site then needs its host each time.
    navigator.serviceWorker?.register("service_worker.js").catch(() => {})
  }

  async fetch(path) {
    const file = await fetch(`${this.folder}/${path}.pack`).catch(Unfetched.raise)
    return file.ok ? file : Unfetched.raise(path)
  }

  async unpacked(path) {
    return new Response((await this.fetch(path)).body.pipeThrough(new DecompressionStream("gzip")))
  }

  bokehAddress() {
    return (this.bokeh ??= this.unpacked("bokeh.js").then((file) => file.blob())
      .then((script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }))))
  }

  // In place of that in static/page/plots.js.
  loadBokeh() {
    return (this.bokehLoaded ??= this.bokehAddress().then((src) => new Promise((onload, onerror) => {
      document.head.append(create("script", { src, onload, onerror }))
    })))
  }

  async fail(error) {
    const isUnfetched = error instanceof Unfetched
    if (isUnfetched && (await this.isOutdated())) return location.reload()
    await PARSED
    byId("loading").hidden = true
    byId("starting")?.querySelector("h1 + p")?.remove()
    Object.assign(byId("disconnected"), { hidden: false, innerHTML: this.words[isUnfetched ? "not_fetched" : "failed"] })
    console.error(error)
  }

  // A browser may keep this page after the host has replaced the build that it belongs to.
  async isOutdated() {
    const latest = await fetch(location.pathname, { cache: "reload" }).then((file) => file.text()).catch(() => "")
    return latest.includes("new Site(") && !latest.includes(this.folder)
  }
}

class Unfetched extends Error {
  static raise(cause) {
    throw new Unfetched(cause)
  }
}
