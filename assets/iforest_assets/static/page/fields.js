// What number fields and sliders do not do by themselves.

const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }
const NUMBER_SIGNS = { "٫": ".", "٬": "", "−": "-" }

function improveFields(root) {
  root.addEventListener("beforeinput", acceptDigits)
  root.addEventListener("keydown", stride)
}

// A number field drops Arabic and Persian digits, so each is typed again as a Latin one.
function acceptDigits(event) {
  if (event.target.type !== "number" || !event.data || !event.cancelable) return
  const latin = event.data
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[٫٬−]/g, (sign) => NUMBER_SIGNS[sign])
  if (latin === event.data) return
  event.preventDefault()
  // Nothing else can write at the caret of a number field.
  if (latin) document.execCommand("insertText", false, latin)
}

// An arrow key takes a finely divided slider to the next multiple of its stride. With Shift it takes one step.
function stride(event) {
  const slider = event.target, size = Number(slider.dataset.stride), sign = ARROWS[event.key]
  if (!size || !sign || event.shiftKey || !isPlain(event)) return
  event.preventDefault()
  slider.value = sign * (Math.floor(sign * slider.valueAsNumber / size + 1e-9) + 1) * size
  slider.dispatchEvent(new Event("input", { bubbles: true }))
}
