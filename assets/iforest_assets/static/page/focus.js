// The keyboard's focus is never lost. If its control disappears, it goes to what stands in that place.
// That is seldom another control, so a second press of Enter does nothing that was not meant.

class Focus {
  constructor(root) {
    this.root = root
    root.addEventListener("focusout", ({ target }) => {
      // The window's own loss of focus leaves the element active.
      if (target !== this.standIn || target === this.active) return
      this.standIn = null
      target.removeAttribute("tabindex")
    })
  }

  get active() {
    return this.root.getRootNode().activeElement
  }

  // Run `change`, which may remove, move, hide or disable the focused element.
  keepThrough(change) {
    const path = [] // from that element up to the root, each with its place among its siblings
    for (let part = this.active; part !== this.root && this.root.contains(part); part = part.parentElement) {
      path.push([part, [...part.parentElement.children].indexOf(part)])
    }
    change()
    if (!path.length || (path[0][0] === this.active && this.canHold(this.active))) return
    const places = path.flatMap(([part, place], i) => [part, path[i + 1]?.[0].children[place]])
    const heir = places.find((part) => this.canHold(part))
    if (!heir) return
    if (heir.tabIndex < 0 && !heir.hasAttribute("tabindex")) {
      heir.tabIndex = -1
      this.standIn = heir
    }
    heir.focus({ preventScroll: true })
  }

  canHold(part) {
    return this.root.contains(part ?? null) && !part.disabled && part.getClientRects().length > 0
      && getComputedStyle(part).visibility === "visible"
  }
}
