// An animated GIF. Each frame holds only the pixels that have changed, in a palette of its own.

const EXACT_COLOURS = 32 // The commonest stay exact, or flat areas would show the frames' seams.
const BLENDED_COLOURS = 255 - EXACT_COLOURS // which leaves one for "unchanged"

class Gif {
  encoder = gifenc.GIFEncoder()

  add(canvas, milliseconds) {
    const { width, height } = canvas
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer)
    const isNew = (pixel, i) => pixel !== this.previous?.[i]
    const changed = pixels.filter(isNew)
    const counts = new Map()
    for (const pixel of changed) counts.set(pixel, (counts.get(pixel) ?? 0) + 1)
    const channels = (pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)]
    const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, EXACT_COLOURS)
    const blended = counts.size > EXACT_COLOURS ? gifenc.quantize(new Uint8Array(changed.buffer), BLENDED_COLOURS) : []
    const colours = [...commonest.map(channels), ...blended]
    const places = new Map([...counts.keys()].map((pixel) => [pixel, 1 + gifenc.nearestColorIndex(colours, channels(pixel))]))

    const indices = new Uint8Array(pixels.length)
    pixels.forEach((pixel, i) => isNew(pixel, i) && (indices[i] = places.get(pixel)))
    this.encoder.writeFrame(indices, width, height, {
      palette: [[0, 0, 0], ...colours],
      delay: milliseconds,
      transparent: Boolean(this.previous),
      transparentIndex: 0,
      dispose: 1, // The next frame is drawn over this one.
    })
    this.previous = pixels
  }

  toBlob() {
    this.encoder.finish()
    return new Blob([this.encoder.bytes()], { type: "image/gif" })
  }
}
