// Saving a lesson's main picture for slides. It is drawn once, as an SVG, and the PNG and the
// frames of the GIF are made from that.

const PNG_SCALE = 3
const GIF_SCALE = 1.5
const LAST_FRAME_PAUSE = 2500 // ms before a GIF starts again
const SAMPLE_SIZE = 24
const MOST_FONT_TRIES = 300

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
const REPLAY_PARTS = { start: "figure, .scene-heading, .asked", family: ".replay" }

// What is left out of those parts. A button in a list is a line of the picture, as in a program.
const PICTURE_CONTROLS = `button:not(li > *, td > *, th > *), .button, [type="range"], .field:has([type="range"]),
  .row[role="group"], .follow, .progress, .pager, .segments label:not(:has(:checked)), .segments:has([name="tab"]),
  :is(.cuts, .forest) .card-head .hint, .score .card-head .row, .what-if .hint,
  .forest tr:has(.hint)`

class Pictures {
  constructor(page) {
    this.page = page
  }

  async save(format) {
    if (this.isSaving) return
    const { root, lesson, content, surroundings } = this.page
    const parts = (format === "gif" && REPLAY_PARTS[lesson]) || PICTURE_PARTS[lesson] || ".card:has(.plot.main)"
    this.parts = `.stage :is(${parts})`
    // The controls are taken out of the page itself for the while, so that they leave no holes.
    const style = document.createElement("style")
    style.textContent = `
      ${this.parts} :is(${PICTURE_CONTROLS}) { display: none !important; }
      ${this.parts} :is(select, input, .segments, .segments label) {
        border-color: transparent !important; background: none !important; color: var(--ink) !important; box-shadow: none !important;
      }
      .subsample .stack > section:not(.outcomes) { display: none !important; }
      .stage { pointer-events: none; }
      .stage *, .stage ::before, .stage ::after { transition: none !important; animation: none !important; }`
    this.isSaving = true
    try {
      this.fonts ??= await surroundings.fonts()
      root.before(style)
      const blob = await this[format]()
      if (blob) save(blob, `${lesson}.${format}`)
    } catch (error) {
      toast(root, content.frame.failure, 8000)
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

  // The lesson shows each frame in turn: see ui/recorder.py. Any other request ends the recording.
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
    const { root, plots } = this.page
    await document.fonts.ready
    // One frame for the layout, and one for the plots to follow it.
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame)
    await plots.updated
    await Promise.all(plots.drawn.map((plot) => plot.ready))
    const parts = [...root.querySelectorAll(this.parts)].filter((part) => part.offsetWidth && !part.parentNode.closest(this.parts))
    return new VectorPicture(parts, plots.drawn, root.querySelector("h1").textContent)
  }

  // An image counts as loaded before the fonts inside it are, and until then its text is blank.
  // So a letter in each font is put under the picture, which is drawn once they can all be seen.
  async paint(picture, canvas, scale) {
    const { svg, width, height } = picture
    const fonts = picture.fontsFrom(this.fonts)
    fonts.forEach(({ family, style, sample }, i) => {
      const look = { "font-family": `"${family}"`, "font-style": style, "font-size": SAMPLE_SIZE / 2, "text-anchor": "middle" }
      svgElement(svg, "text", { x: (i + 0.5) * SAMPLE_SIZE, y: height + 0.7 * SAMPLE_SIZE, ...look }).textContent = sample
    })
    const taller = height + SAMPLE_SIZE
    setAttributes(svg, { viewBox: `0 0 ${width} ${taller}`, width: width * scale, height: taller * scale })
    const image = new Image()
    image.src = `data:image/svg+xml,${encodeURIComponent(picture.toText(this.fonts))}`
    await image.decode()

    const cell = SAMPLE_SIZE * scale
    const samples = blankCanvas({ width: fonts.length, height: 1 }, cell).getContext("2d", { willReadFrequently: true })
    const hasInk = (_, i) => samples.getImageData(i * cell, 2, cell, cell - 2).data.some(Boolean)
    for (let tries = 0; tries < MOST_FONT_TRIES; tries++) {
      samples.drawImage(image, 0, -height * scale)
      if (fonts.every(hasInk)) break
      await new Promise(requestAnimationFrame)
    }
    const context = canvas.getContext("2d", { willReadFrequently: true })
    context.fillStyle = picture.paper
    context.fillRect(0, 0, canvas.width, canvas.height)
    context.drawImage(image, 0, 0, width * scale, height * scale, 0, 0, width * scale, height * scale)
    return canvas
  }
}

function blankCanvas({ width, height }, scale) {
  return Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale })
}
