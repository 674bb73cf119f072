// Answers to the check questions are no part of a link, so the tab keeps them through Back and a reload.

class Answers {
  // `visit` belongs to the history, so someone who opens the lab afresh in this tab starts with none.
  constructor(page, visit) {
    this.page = page
    this.key = `iforest-lab/${visit}/answers`
    try {
      this.byLesson = JSON.parse(sessionStorage.getItem(this.key))
    } catch {}
    this.byLesson ??= {}
    page.root.addEventListener("click", ({ target }) => {
      const { action, arguments: given } = target.closest("[data-action]")?.dataset ?? {}
      if (action === "reset") this.keep({})
      if (action === "answer") this.keep({ ...this.byLesson[page.lesson], ...Object.fromEntries([JSON.parse(given)]) })
    })
  }

  keep(answers) {
    this.byLesson[this.page.lesson] = answers
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.byLesson))
    } catch {
      // Without storage they still outlast Back.
    }
  }

  // Give Python the answers that the page shows no sign of.
  recall() {
    const kept = this.byLesson[this.page.lesson]
    if (!kept || this.isRecalling) return
    const unanswered = this.page.root.querySelectorAll('#checks .card:not(:has([aria-pressed="true"])) button')
    const lost = [...unanswered].map(({ dataset }) => JSON.parse(dataset.arguments))
      .filter(([question, option]) => kept[question] === option)
    if (!lost.length) return
    this.isRecalling = true
    this.page.ask("recall_answers", [lost]).then(() => (this.isRecalling = false))
  }
}
