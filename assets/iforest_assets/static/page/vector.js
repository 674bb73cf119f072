// Parts of the page, redrawn as plain SVG shapes and text. Only a browser can show HTML inside an
// SVG, so each box and line of text is copied from where the browser has laid it out.

const PICTURE_MARGIN = 8
const CSS_COLOUR = /(?:rgba?|color)\([^)]*\)/
const SHAPE_STYLES = ["opacity", "fill-rule", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray"]

class VectorPicture {
  ruler = document.createElement("canvas").getContext("2d")
  families = new Set(["Inter"]) // which the plots use
  ids = 0

  constructor(parts, plots, title) {
    this.plots = plots
    const boxes = parts.map((part) => part.getBoundingClientRect())
    const edge = (pick, side) => pick(...boxes.map((box) => box[side]))
    const [x, y] = ["left", "top"].map((side) => Math.round(edge(Math.min, side)) - PICTURE_MARGIN)
    this.width = Math.ceil(edge(Math.max, "right")) + PICTURE_MARGIN - x
    this.height = Math.ceil(edge(Math.max, "bottom")) + PICTURE_MARGIN - y
    const size = { width: this.width, height: this.height }
    this.paper = getComputedStyle(parts[0]).getPropertyValue("--paper").trim()
    this.svg = svgElement(null, "svg", { ...size, viewBox: `0 0 ${this.width} ${this.height}`, "text-rendering": "geometricPrecision" })
    svgElement(this.svg, "title").textContent = title
    svgElement(this.svg, "rect", { ...size, fill: this.paper })
    const all = svgElement(this.svg, "g", { transform: `translate(${-x} ${-y})` })
    for (const part of parts) this.element(part, all)
  }

  // Of these @font-face rules, which have their fonts inside them, those that the picture needs.
  fontsFrom(rules) {
    const words = this.svg.textContent
    const faces = rules.match(/@font-face \{.*?\}/g).map((rule) => {
      const [sample, script] = rule.includes("U+0600") ? ["ب", /\p{sc=Arabic}/u] : rule.includes("U+0370") ? ["ψ", /\p{sc=Greek}/u] : ["H", /./]
      return { rule, sample, script, family: rule.match(/font-family: "?([^";]+)/)[1], style: rule.includes("italic") ? "italic" : "normal" }
    })
    return faces.filter(({ family, script }) => this.families.has(family) && script.test(words))
  }

  toText(fontRules) {
    const style = svgElement(this.svg, "style")
    style.textContent = this.fontsFrom(fontRules).map(({ rule }) => rule.replace("swap", "block")).join("\n")
    const text = new XMLSerializer().serializeToString(this.svg)
    style.remove()
    return text.replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ") // A table's cells may hold what XML may not.
  }

  element(element, into) {
    const style = getComputedStyle(element)
    const box = element.getBoundingClientRect()
    if (style.display === "none" || style.opacity === "0" || style.clipPath.startsWith("inset(50%")) return
    if (style.opacity !== "1") into = svgElement(into, "g", { opacity: style.opacity })
    const isVisible = style.visibility === "visible"
    if (element.dataset?.plot) return isVisible && this.plot(element, into)
    if (element instanceof SVGSVGElement) return isVisible && this.drawing(element, box, into)
    if (isVisible) for (const piece of element.getClientRects()) this.box(piece, style, into)
    if (element.matches("select, input")) return isVisible && this.value(element, box, style, into)
    if (style.overflow !== "visible" && style.display !== "inline") into = this.clipped(box, into)

    if (isVisible && style.display === "list-item" && style.listStyleType === "decimal") this.number(element, box, style, into)
    this.generated(element, "::before", box, into)
    const layer = (node) => (node instanceof Element && parseInt(getComputedStyle(node).zIndex)) || 0
    for (const node of [...element.childNodes].sort((a, b) => layer(a) - layer(b))) {
      if (node instanceof Element) this.element(node, into)
      else if (node instanceof Text && isVisible) {
        const decoration = element.closest("s") ? "line-through" : "none"
        for (const run of runsOf(node, style.direction)) this.text({ ...run, decoration }, style, into)
      }
    }
    this.generated(element, "::after", box, into)
  }

  plot(slot, into) {
    const plot = this.plots.find(({ element }) => slot.contains(element))
    const { x, y, width, height } = slot.getBoundingClientRect()
    if (plot && width && height) svgElement(into, "g", { transform: `translate(${x} ${y})` }).append(plot.toSVG())
  }

  // An inline SVG, with what the style sheets gave it written out.
  drawing(original, { x, y, width, height }, into) {
    const copy = original.cloneNode(true)
    const shapes = [...original.querySelectorAll("*")]
    copy.querySelectorAll("*").forEach((shape, i) => {
      const style = getComputedStyle(shapes[i])
      setAttributes(shape, { ...paint("fill", style.fill), ...paint("stroke", style.stroke) })
      for (const name of SHAPE_STYLES) shape.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""))
    })
    copy.removeAttribute("style")
    into.append(setAttributes(copy, { x, y, width, height }))
  }

  // What ::before and ::after draw. Only a positioned one tells where it is.
  generated(element, which, parent, into) {
    const style = getComputedStyle(element, which)
    if (style.content === "none" || style.position !== "absolute" || style.visibility !== "visible") return
    const [left, top, width, height] = ["left", "top", "width", "height"].map((name) => parseFloat(style[name]))
    const box = new DOMRect(parent.x + element.clientLeft + left, parent.y + element.clientTop + top, width, height)
    this.box(box, style, into)
    const words = style.content.match(/^"([^"]+)"/)?.[1]
    if (words) this.text({ words, box, anchor: "middle" }, style, into)
  }

  box({ x, y, width, height }, style, into) {
    const corner = parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? width / 100 : 1)
    const rx = Math.min(corner, width / 2, height / 2)
    const rectangle = (grown, look) => svgElement(into, "rect", {
      x: x - grown, y: y - grown, width: width + 2 * grown, height: height + 2 * grown, rx: rx && Math.max(rx + grown, 0), ...look,
    })
    const stroke = (colour, thickness, kind) => ({
      fill: "none", ...paint("stroke", colour), "stroke-width": thickness, ...(kind === "dashed" && { "stroke-dasharray": 3 * thickness }),
    })
    const fill = paint("fill", style.backgroundColor)
    if (style.clipPath.startsWith("polygon")) {
      const shares = style.clipPath.match(/[\d.]+/g)
      const points = shares.map((share, i) => (i % 2 ? y + (share * height) / 100 : x + (share * width) / 100).toFixed(2))
      svgElement(into, "polygon", { points: points.join(" "), ...fill })
    } else if (fill.fill !== "none") rectangle(0, fill)
    if (style.backgroundImage.includes("linear-gradient")) {
      const share = style.backgroundSize.match(/^([\d.]+)%/)?.[1] ?? 100
      rectangle(0, { width: (width * share) / 100, fill: this.gradient(style.backgroundImage, x, y, width, height, into) })
    }

    const ends = { Top: [0, 0, 1, 0], Right: [1, 0, 1, 1], Bottom: [0, 1, 1, 1], Left: [0, 0, 0, 1] }
    const borders = Object.keys(ends)
      .map((side) => [side, style[`border${side}Color`], parseFloat(style[`border${side}Width`]), style[`border${side}Style`]])
      .filter(([, colour, thickness]) => thickness && paint("stroke", colour).stroke !== "none")
    if (borders.length === 4) rectangle(-borders[0][2] / 2, stroke(...borders[0].slice(1)))
    else for (const [side, ...look] of borders) {
      const [x1, y1, x2, y2] = ends[side].map((share, i) => (i % 2 ? y + share * height : x + share * width))
      svgElement(into, "line", { x1, y1, x2, y2, ...stroke(...look) })
    }
    const outline = style.outlineStyle === "solid" && parseFloat(style.outlineWidth)
    if (outline) rectangle(parseFloat(style.outlineOffset) + outline / 2, stroke(style.outlineColor, outline))
  }

  gradient(css, x, y, width, height, into) {
    const sides = { "to top": 0, "to right": 90, "to left": 270 }
    const degrees = css.match(/\((-?[\d.]+)deg/)?.[1] ?? sides[css.match(/to \w+/)?.[0]] ?? 180
    const [dx, dy] = [Math.sin((degrees * Math.PI) / 180), -Math.cos((degrees * Math.PI) / 180)]
    const whole = Math.abs(width * dx) + Math.abs(height * dy)
    const stops = [...css.matchAll(RegExp(`(${CSS_COLOUR.source})([^,)]*)`, "g"))].flatMap(([, colour, places], i, all) => {
      const given = places.match(/[\d.]+(px|%)/g) ?? [`${(100 * i) / Math.max(all.length - 1, 1)}%`]
      return given.map((place) => [colour, parseFloat(place) * (place.endsWith("%") ? whole / 100 : 1)])
    })
    const repeats = css.startsWith("repeating")
    const length = repeats ? stops.at(-1)[1] : whole
    const [x1, y1] = [x + (width - dx * whole) / 2, y + (height - dy * whole) / 2]
    const gradient = svgElement(svgElement(into, "defs"), "linearGradient", {
      id: `gradient-${++this.ids}`, gradientUnits: "userSpaceOnUse", spreadMethod: repeats ? "repeat" : "pad",
      x1, y1, x2: x1 + dx * length, y2: y1 + dy * length,
    })
    for (const [colour, place] of stops) {
      svgElement(gradient, "stop", { offset: `${(100 * place) / length}%`, "stop-color": paint("fill", colour).fill })
    }
    return `url(#${gradient.id})`
  }

  clipped({ x, y, width, height }, into) {
    const clip = svgElement(svgElement(into, "defs"), "clipPath", { id: `clip-${++this.ids}` })
    svgElement(clip, "rect", { x, y, width, height })
    return svgElement(into, "g", { "clip-path": `url(#${clip.id})` })
  }

  // A list's numbers are no nodes, and hang before each item's first line.
  number(item, { left, right, top }, style, into) {
    const words = `${[...item.parentNode.children].indexOf(item) + 1}.`
    const [width, height] = [this.measure(`${words} `, style).width, parseFloat(style.lineHeight) || 1.2 * parseFloat(style.fontSize)]
    const box = new DOMRect(style.direction === "rtl" ? right : left - width, top + parseFloat(style.paddingTop), width, height)
    this.text({ words, box, direction: style.direction }, style, into)
  }

  // A field stays as its value, which says what the picture is of.
  value(field, box, style, into) {
    if (["radio", "checkbox", "file"].includes(field.type)) return
    const words = field.selectedOptions?.[0]?.text ?? (field.value || field.placeholder)
    const inset = parseFloat(style.paddingLeft)
    const width = Math.min(this.measure(words, style).width, box.width - 2 * inset)
    const isFromRight = getComputedStyle(field.parentElement).direction === "rtl"
    const x = isFromRight ? box.right - inset - width : box.x + inset
    this.text({ words, box: new DOMRect(x, box.y, width, box.height), direction: style.direction }, style, this.clipped(box, into))
  }

  measure(words, { fontStyle, fontWeight, fontSize, fontFamily }) {
    this.ruler.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`
    return this.ruler.measureText(words)
  }

  // Programs disagree about where right-to-left text starts, but not about its middle.
  text({ words, box, decoration = "none", direction = "ltr", anchor = direction === "rtl" ? "middle" : "start" }, style, into) {
    if (!parseFloat(style.fontSize)) return
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = this.measure(words, style)
    this.families.add(style.fontFamily.split(",")[0].replaceAll('"', ""))
    const text = svgElement(into, "text", {
      x: anchor === "start" ? box.x : box.x + box.width / 2,
      y: box.y + (box.height + ascent - descent) / 2,
      "text-anchor": anchor,
      direction,
      ...paint("fill", style.color),
      "font-family": style.fontFamily,
      "font-size": parseFloat(style.fontSize),
      "font-style": style.fontStyle,
      "font-weight": style.fontWeight,
      "text-decoration": decoration,
      "letter-spacing": style.letterSpacing,
      style: `font-variant-numeric: ${style.fontVariantNumeric}; unicode-bidi: embed`,
    })
    text.textContent = style.textTransform === "uppercase" ? words.toUpperCase() : words
  }
}

// A text node as the browser has laid it out: the words, box and direction of each unbroken run.
// A run ends with its line, or where a change of direction has put other nodes in between.
function runsOf(node, direction) {
  const range = document.createRange()
  const boxesOf = (start, end) => {
    range.setStart(node, start)
    range.setEnd(node, end)
    return [...range.getClientRects()].filter(({ width }) => width > 0.1)
  }
  const isLevel = (a, b) => Math.abs(a.top - b.top) < a.height / 2
  const stretches = []
  for (const box of boxesOf(0, node.length).sort((a, b) => a.left - b.left)) {
    const joined = stretches.find((other) => isLevel(other, box) && box.left - other.right < 1.5)
    if (joined) joined.width = Math.max(joined.right, box.right) - joined.left
    else stretches.push(DOMRect.fromRect(box))
  }
  const runs = []
  let start = null
  for (const { 0: letter, index } of node.data.matchAll(/[^\s\p{Cf}]/gu)) {
    const box = boxesOf(index, index + letter.length).at(-1)
    const middle = box && (box.left + box.right) / 2
    const stretch = box && stretches.find((other) => isLevel(other, box) && other.left <= middle && middle <= other.right)
    start ??= index // A letter that shares a joined shape may have no box of its own.
    if (!stretch) {
      if (runs.at(-1)?.end === index) [runs.at(-1).end, start] = [index + letter.length, null]
      continue
    }
    if (stretch !== runs.at(-1)?.stretch) runs.push({ stretch, start, first: box })
    start = null
    Object.assign(runs.at(-1), { end: index + letter.length, last: box })
  }
  return runs.map(({ stretch, start, end, first, last }) => {
    // The marks that set a number's direction come in pairs, so they stay with their run.
    while (/[\u2066-\u2068]/.test(node.data[start - 1] ?? "")) start--
    while (/[\p{Cf}\p{M}]/u.test(node.data[end] ?? "")) end++
    const words = node.data.slice(start, end).replace(/[ \n\t]+/g, " ")
    const boxes = boxesOf(start, end).filter((box) => isLevel(box, stretch))
    const [left, right] = [Math.min(...boxes.map((box) => box.left)), Math.max(...boxes.map((box) => box.right))]
    const readsRight = first.left < last.left && !/\p{sc=Arabic}/u.test(words) // such as a formula
    return { words, box: new DOMRect(left, stretch.y, right - left, stretch.height), direction: readsRight ? "ltr" : direction }
  })
}

// A computed colour as SVG 1.1 spells it, which is all that slide programs read.
function paint(part, colour) {
  const numbers = colour.match(CSS_COLOUR)?.[0].match(/[\d.]+(e-\d+)?/g).map(Number)
  const opacity = numbers?.[3] ?? 1
  if (!numbers || !opacity) return { [part]: "none" }
  const channels = numbers.slice(0, 3).map((value) => Math.round(colour.startsWith("color") ? 255 * value : value))
  return { [part]: `rgb(${channels})`, ...(opacity < 1 && { [`${part}-opacity`]: opacity }) }
}

function svgElement(parent, name, attributes = {}) {
  const element = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", name), attributes)
  parent?.append(element)
  return element
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value)
  }
  return element
}
