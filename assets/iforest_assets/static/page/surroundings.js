// What lies around the page: the lab's own document, or someone else's, which must be left alone.

class OwnDocument {
  link = new Link()

  constructor(page, view) {
    this.page = page
    this.keeper = new Keeper(page, this.link.visit)
    this.answers = new Answers(page, this.link.visit)
    addEventListener("pagehide", () => this.link.flush())
    // A way for scripts to do what a control does.
    addEventListener("lab-request", ({ detail }) => page.ask(detail.action, detail.arguments))
    addEventListener("keydown", (event) => page.keys.clicker(event))
    addEventListener("popstate", () => {
      this.link.travelled()
      page.ask("open", [location.search])
    })
    onConnectionLost(view, () => {
      page.root.inert = true
      this.link.flush()
      if (this.keeper.isAtRisk) document.getElementById("disconnected").textContent = page.model.content.frame.disconnected_unkept
      dispatchEvent(new Event("lab-disconnected"))
    })
    document.getElementById("starting").remove()
  }

  setPreferences({ lang, dir, style, mode, disconnected }) {
    Object.assign(document.documentElement, { lang, dir, style })
    document.documentElement.dataset.mode = mode
    document.getElementById("disconnected").textContent = disconnected
  }

  setAddress(link, entry, title) {
    document.title = title
    this.link.set(link, entry)
  }

  scrollToTop(behavior) {
    scrollTo({ top: 0, behavior })
  }

  // The @font-face rules, with the fonts inside them.
  async fonts() {
    let rules = await (await fetch("assets/fonts.css")).text()
    for (const path of new Set(rules.match(/fonts\/[\w.-]+/g))) {
      const font = await (await fetch(`assets/${path}`)).blob()
      rules = rules.replaceAll(path, `data:font/woff2;base64,${await base64(font)}`)
    }
    return rules
  }
}

class OtherDocument {
  constructor(page) {
    this.page = page
    page.root.classList.add("embedded")
    page.root.toggleAttribute("data-unkept") // The storage and the history are not the lab's.
    // Jupyter cannot see that the focus is in a control, and would take Enter for a shortcut.
    page.root.addEventListener("keydown", (event) => isPlain(event) && event.code !== "Escape" && event.stopPropagation())
    if (!document.getElementById("iforest-lab-fonts")) {
      const style = Object.assign(document.createElement("style"), { id: "iforest-lab-fonts", textContent: this.fonts() })
      document.head.append(style)
    }
  }

  setPreferences({ lang, dir, style }) {
    Object.assign(this.page.root, { lang, dir, style })
  }

  setAddress() {}

  scrollToTop(behavior) {
    this.page.root.scrollIntoView({ block: "start", inline: "nearest", behavior })
  }

  fonts() {
    return this.page.model.fonts
  }
}
