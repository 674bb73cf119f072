// The tools that need only the browser: copying the link, saving a picture, remembering progress.

const TOOLS = {
  async copy(page, button) {
    page.surroundings.link.flush()
    // There is no clipboard on a classroom's plain http address.
    await navigator.clipboard?.writeText(location.href).then(() => true, () => false)
      ? toast(page.root, button.dataset.done)
      : prompt(button.ariaLabel, location.href)
  },

  picture(page, button) {
    button.closest("[popover]").hidePopover()
    page.root.querySelector('[popovertarget="pictures"]').focus({ preventScroll: true })
    return (page.pictures ??= new Pictures(page)).save(button.dataset.format)
  },
}

function toast(root, text, duration = 2000) {
  const element = root.querySelector(".toast")
  element.textContent = text
  setTimeout(() => element.replaceChildren(), duration)
}

function showProgress(root, lesson) {
  const title = root.querySelector("h1")
  title.classList.toggle("done", Boolean(root.querySelector("[data-passed]")))
  try {
    if (root.querySelector("[data-passed]")) localStorage.setItem(`iforest-lab/passed/${lesson}`, "1")
    if (localStorage.getItem(`iforest-lab/passed/${lesson}`)) title.classList.add("done")
    for (const link of root.querySelectorAll("nav a")) {
      if (link.dataset.lessons.split(" ").every((key) => localStorage.getItem(`iforest-lab/passed/${key}`))) {
        link.classList.add("done")
        link.title = link.closest("nav").dataset.done
      }
    }
  } catch {
    // An embedded page may be denied storage. It then does without.
  }
}
