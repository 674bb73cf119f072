// The address bar. A new lesson adds a history entry, and so does setting the learner's work aside.
// Anything else rewrites the current one.
class Link {
  visit = history.state?.visit ?? randomName() // the same after a reload, Back or Forward

  set(link, entry) {
    if (this.entry && entry !== this.entry) {
      this.flush()
      this.isNew = true
    }
    this.entry = entry
    this.latest = link
    // Rewriting the address keeps the browser busy, so it waits for the repaint. Safari also
    // allows only a hundred rewrites in ten seconds, and a slider would make more.
    this.timer ??= setTimeout(() => this.flush(), 120)
  }

  flush() {
    this.timer = clearTimeout(this.timer)
    const isOther = this.latest && this.latest !== location.search
    if (isOther || history.state?.visit !== this.visit) {
      history[isOther && this.isNew ? "pushState" : "replaceState"]({ visit: this.visit }, "", this.latest ?? location.href)
    }
    this.isNew = false
  }

  travelled() {
    this.entry = this.latest = null
  }
}
