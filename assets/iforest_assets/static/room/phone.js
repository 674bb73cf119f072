// The browser's half of serving/phones.py. The server sends the whole screen each time.

const PATIENCE = 4000 // ms without an answer, after which the connection is taken for dead
const FOLLOW_SPREAD = 10 // ms for each phone, so that a class does not ask for its pictures at once
// What counts as wandering off. Scrolling by touch ends in `pointercancel`, so it does not.
const USES = { click: "[data-action]", input: "input, select", pointerup: "[data-plot]", keydown: "[data-plot]" }
const element = (id) => document.getElementById(id)

class Connection {
  unanswered = null // the latest vote or cut, which is safe to send twice

  constructor(show) {
    this.show = show
    this.connect()
    // A phone that has slept may hold a socket that looks open and is not.
    document.addEventListener("visibilitychange", () => document.hidden || this.connect())
    addEventListener("online", () => this.connect())
  }

  connect() {
    if (this.socket) {
      this.socket.onopen = this.socket.onclose = this.socket.onmessage = null
      this.socket.close()
    }
    this.socket = new WebSocket(new URL(`room/phone${location.search}`, location.href).href.replace("http", "ws"))
    this.retryIn(PATIENCE)
    this.socket.onopen = () => {
      this.socket.send(JSON.stringify(["hello", document.body.dataset.device]))
      if (this.unanswered) this.send(this.unanswered)
    }
    this.socket.onclose = () => this.retryIn(500 + 1000 * Math.random())
    this.socket.onmessage = ({ data }) => {
      const screen = JSON.parse(data)
      if (screen.answers && screen.answers !== "hello") this.unanswered = null
      if (!this.unanswered) clearTimeout(this.timer)
      element("disconnected").hidden = true
      this.show(screen)
    }
  }

  retryIn(delay) {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => {
      element("disconnected").hidden = false
      this.connect()
    }, delay)
  }

  send(message) {
    this.unanswered = message
    if (this.socket.readyState !== WebSocket.OPEN) return
    this.socket.send(message)
    this.retryIn(PATIENCE)
  }
}

// The lab itself, in a frame. It opens each of the lecturer's links until the student uses it.
class Follower {
  section = element("following")

  constructor() {
    this.enter(remembered() ? "following" : "reading")
    element("follow").onclick = () => {
      this.opened = null
      this.enter("following")
      element("unfollow").focus()
    }
    element("unfollow").onclick = () => {
      this.frame?.remove()
      this.frame = null
      this.enter("reading")
      element("follow").focus()
    }
  }

  enter(state) {
    this.state = this.section.dataset.state = state
    remembered(state !== "reading")
    for (const part of this.section.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.includes(state)
    this.catchUp()
  }

  show(screen) {
    this.screen = screen
    this.section.hidden = !screen.link
    this.catchUpIn(Math.random() * FOLLOW_SPREAD * screen.phones)
  }

  catchUpIn(delay) {
    this.timer ??= setTimeout(() => {
      this.timer = null
      this.catchUp()
    }, delay)
  }

  catchUp() {
    const link = this.screen?.link
    if (this.state !== "following" || !link || this.screen.is_urgent || link === this.opened) return
    if (!this.frame) return this.load(link)
    const lab = this.frame.contentWindow
    if (!lab.document.getElementById("lab")?.shadowRoot) return this.catchUpIn(200) // It is not listening yet.
    this.opened = link
    lab.dispatchEvent(new lab.CustomEvent("lab-request", { detail: { action: "open", arguments: [link] } }))
  }

  load(link) {
    const theme = getComputedStyle(document.documentElement).colorScheme
    this.frame = this.section.querySelector("template").content.firstElementChild.cloneNode()
    this.frame.src = `./${link}&${new URLSearchParams({ lang: document.documentElement.lang, theme, mode: "embed" })}`
    this.opened = link
    let loads = 0
    this.frame.onload = () => {
      for (const [name, controls] of Object.entries(USES)) {
        this.frame.contentWindow.addEventListener(name, (event) => {
          if (event.key !== "Tab" && event.composedPath().some((node) => node.matches?.(controls))) this.enter("wandering")
        }, { capture: true })
      }
      if (loads++) this.opened = null // The lab reloads itself after a lost connection.
      this.catchUp()
    }
    this.section.append(this.frame)
  }
}

// Whether this tab had the pictures open before it was reloaded.
function remembered(following) {
  if (following !== undefined) history.replaceState({ following }, "")
  return history.state?.following
}

const follower = new Follower()
const connection = new Connection((screen) => {
  const main = document.querySelector("main")
  if (screen.is_urgent && !main.hasAttribute("data-urgent")) scrollTo(0, 0)
  main.toggleAttribute("data-urgent", screen.is_urgent)
  Idiomorph.morph(element("screen"), screen.html, { morphStyle: "innerHTML" })
  follower.show(screen)
})
element("screen").addEventListener("click", ({ target }) => {
  const button = target.closest("[data-send]")
  if (button && button.getAttribute("aria-disabled") !== "true") connection.send(button.dataset.send)
})
