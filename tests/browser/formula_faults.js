// The formulas on a page that cannot be read from left to right, along one line.
(lab) => {
  const TERM = String.raw`[−(]*[A-Za-zψ\d][\w.,ψ₂%[\]()]*`
  const FORMULA = new RegExp(`${TERM}(?:\\s*[=≈<>≤≥+−×÷/]+\\s*${TERM})+`, "g")
  const blocks = new Map(), range = new Range(), faults = []
  const walker = document.createTreeWalker(lab, NodeFilter.SHOW_TEXT)
  while (walker.nextNode()) {
    const node = walker.currentNode
    let block = node.parentElement
    if (!block.checkVisibility() || block.closest("math, pre, select, .listing, .unseen, [dir=ltr]:not(bdi)")) continue
    if (getComputedStyle(block).fontSize === "0px") continue // left for screen readers only
    while (getComputedStyle(block).display === "inline") block = block.parentElement
    if (!blocks.has(block)) blocks.set(block, [])
    for (let i = 0; i < node.length; i++) if (!/[\u2066-\u2069]/.test(node.data[i])) blocks.get(block).push([node, i])
  }
  for (const letters of blocks.values()) {
    for (const { 0: found, index } of letters.map(([node, i]) => node.data[i]).join("").matchAll(FORMULA)) {
      // A full stop or a bracket at either end belongs to the sentence.
      const start = index + found.match(/^\(*/)[0].length, end = index + found.replace(/[.,()]+$/, "").length
      const places = letters.slice(start, end).filter(([node, i]) => node.data[i].trim()).map(([node, i]) => {
        range.setStart(node, i)
        range.setEnd(node, i + 1)
        return range.getBoundingClientRect()
      })
      if (places.some((place, i) => i && (place.x < places[i - 1].x - 1 || place.top > places[i - 1].bottom - 3))) faults.push(found)
    }
  }
  return faults
}
