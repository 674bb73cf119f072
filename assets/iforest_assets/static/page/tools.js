// The tools that need only the browser: copying the link, saving a picture, remembering progress.

const TOOLS = {
  async copy(page, button) {
    page.surroundings.link.flush()
    // There is no clipboard on a classroom's plain http address.
    await navigator.clipboard?.writeText(location.href).then(() => true, () => false)
      ? toast(page.root, button.dataset.done)
      : prompt(button.ariaLabel, location.href)
  },

  // The browser can paint a copy of the page inside an SVG image, if it needs nothing from outside.
  async picture({ root, lesson, model, drawnPlots, surroundings }) {
    const screen = root.querySelector(".screen")
    const { width, height } = screen.getBoundingClientRect()
    const copy = screen.cloneNode(true)
    copy.querySelector(".tools").remove()
    copy.style.height = `${height}px`
    for (const plot of drawnPlots.filter(({ element }) => screen.contains(element) && element.offsetWidth)) {
      const image = Object.assign(new Image(), { src: plot.toDataURL() })
      image.style = "width: 100%; height: 100%"
      copy.querySelector(`[data-plot="${plot.element.parentNode.dataset.plot}"]`).replaceChildren(image)
    }
    const shadow = root.getRootNode()
    const sheets = [...shadow.styleSheets, ...shadow.adoptedStyleSheets]
    const rules = sheets.flatMap(({ cssRules }) => [...cssRules].map(({ cssText }) => cssText))
    const style = document.createElement("style")
    style.textContent = [await surroundings.fonts(), ...rules].join("\n")
    const frame = root.cloneNode(false)
    frame.dir = getComputedStyle(root).direction
    frame.style = `${model.content.frame.style}; background: var(--paper)`
    frame.append(style, copy)
    const container = Object.assign(document.createElement("div"), { style: "container-type: inline-size" })
    container.append(frame)

    const rem = getComputedStyle(document.documentElement).fontSize
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" style="font-size: ${rem}">
      <foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(container)}</foreignObject></svg>`
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` })
    await image.decode()
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height })
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
    canvas.toBlob((blob) => save(blob, `${lesson}.png`))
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
