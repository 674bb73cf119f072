// Saving a lesson's main picture for slides. It is drawn once, as an SVG, and the PNG and the
// frames of the GIF are made from that.

const PNG_SCALE = 3
const GIF_SCALE = 1.5
const LAST_FRAME_PAUSE = 2500 // ms before a GIF starts again

// The parts of the stage that make the picture, where it is not the card of the plot marked `main`.
const PICTURE_PARTS = {
  start: "figure, .ways",
  cuts: "figure, .verdict",
  forest: ".card",
  algorithm: ".card",
  subsample: "figure, .outcomes",
  build: ".pictures > figure",
  family: ".maps",
  explain: ".chosen",
}
const REPLAY_PARTS = { family: ".replay" }

// What is left out of those parts. A button in a list is a line of the picture, as in a program.
const PICTURE_CONTROLS = `button:not(li > *, td > *, th > *), .button, [type="range"], .field:has([type="range"]),
  .row[role="group"], .follow, .progress, .pager, .segments label:not(:has(:checked)), .segments:has([name="tab"]),
  .cuts .card-head .hint, .what-if .hint`

class Pictures {
  constructor(page) {
    this.page = page
  }

  async save(format) {
    if (this.isSaving) return
    const { root, lesson, model, surroundings } = this.page
    const parts = (format === "gif" && REPLAY_PARTS[lesson]) || PICTURE_PARTS[lesson] || ".card:has(.plot.main)"
    this.parts = `.stage :is(${parts})`
    // The controls are taken out of the page itself for the while, so that they leave no holes.
    const style = document.createElement("style")
    style.textContent = `
      ${this.parts} :is(${PICTURE_CONTROLS}) { display: none !important; }
      ${this.parts} :is(select, input, .segments, .segments label) {
        border-color: transparent !important; background: none !important; color: var(--ink) !important; box-shadow: none !important;
      }
      .stage *, .stage ::before, .stage ::after { transition: none !important; animation: none !important; }`
    this.isSaving = true
    try {
      this.fonts ??= await surroundings.fonts()
      root.before(style)
      const blob = await this[format]()
      if (blob) save(blob, `${lesson}.${format}`)
    } catch (error) {
      toast(root, model.content.frame.failure, 8000)
      throw error
    } finally {
      style.remove()
      this.isSaving = false
    }
  }

  async svg() {
    return new Blob([(await this.picture()).toText(this.fonts)], { type: "image/svg+xml" })
  }

  async png() {
    const picture = await this.picture()
    const canvas = await this.paint(picture, blankCanvas(picture, PNG_SCALE), PNG_SCALE)
    return new Promise((resolve) => canvas.toBlob(resolve))
  }

  // The lesson shows each frame in turn: see ui/animation.py. Any other request ends the recording.
  async gif() {
    const { page } = this
    const menu = () => page.root.querySelector("#pictures").dataset
    const { frames, pause, recording, stopped } = menu()
    const notice = page.root.querySelector(".toast")
    const gif = new Gif()
    let canvas
    try {
      notice.textContent = recording
      for (let frame = 0; frame < frames; frame++) {
        await page.ask("show_frame", [frame])
        const picture = await this.picture()
        if (menu().frame !== String(frame)) break
        canvas ??= blankCanvas(picture, GIF_SCALE)
        gif.add(await this.paint(picture, canvas, GIF_SCALE), frame + 1 < frames ? +pause : LAST_FRAME_PAUSE)
        if (frame + 1 === +frames) return gif.toBlob()
      }
    } finally {
      notice.replaceChildren()
      await page.ask("end_frames", [])
    }
    toast(page.root, stopped, 5000)
  }

  async picture() {
    const { root, drawnPlots } = this.page
    await document.fonts.ready
    // One frame for the layout, and one for the plots to follow it.
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame)
    await Promise.all(drawnPlots.map((plot) => plot.ready))
    const parts = [...root.querySelectorAll(this.parts)].filter((part) => part.offsetWidth && !part.parentNode.closest(this.parts))
    return new VectorPicture(parts, drawnPlots, root.querySelector("h1").textContent)
  }

  async paint(picture, canvas, scale) {
    const image = new Image()
    image.src = `data:image/svg+xml,${encodeURIComponent(picture.toText(this.fonts, scale))}`
    await image.decode()
    const context = canvas.getContext("2d")
    context.fillStyle = picture.paper
    context.fillRect(0, 0, canvas.width, canvas.height)
    context.drawImage(image, 0, 0)
    return canvas
  }
}

function blankCanvas({ width, height }, scale) {
  return Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale })
}
