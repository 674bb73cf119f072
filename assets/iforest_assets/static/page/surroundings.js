// What lies around the page: the lab's own document, or someone else's, which must be left alone.

const ASSETS = window.site?.folder ?? "assets" // Each build of the static site has its own.

class OwnDocument {
  link = new Link()

  constructor(page) {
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
  }

  // Say so, wait for the server, and reload. The link holds the state.
  disconnected() {
    const [banner, { frame }] = [document.getElementById("disconnected"), this.page.content]
    this.page.root.inert = true
    this.link.flush()
    banner.textContent = this.keeper.isAtRisk ? frame.disconnected_unkept : frame.disconnected
    banner.hidden = false
    const knock = async () => {
      const answer = await fetch("assets/icon.svg", { cache: "no-store" }).catch(() => null)
      if (answer?.ok) location.reload()
      else setTimeout(knock, 1000)
    }
    setTimeout(knock, 1000)
  }

  setPreferences({ lang, dir, style, mode }) {
    Object.assign(document.documentElement, { lang, dir, style })
    document.documentElement.dataset.mode = mode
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
    let rules = await (await fetch(`${ASSETS}/fonts.css`)).text()
    for (const path of new Set(rules.match(/fonts\/[\w.-]+/g))) {
      const font = await (await fetch(`${ASSETS}/${path}`)).blob()
      rules = rules.replaceAll(path, `data:font/woff2;base64,${await base64(font)}`)
    }
    return rules
  }
}

class OtherDocument {
  constructor(page, fontRules) {
    this.page = page
    this.fontRules = fontRules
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
    return this.fontRules
  }
}
