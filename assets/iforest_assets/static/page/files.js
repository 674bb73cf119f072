// Files to and from the lesson, in pieces, so that a large one shows progress and blocks no one.

const PIECE_BYTES = 3 << 19

class Files {
  constructor(page) {
    this.page = page
    const { root } = page
    root.addEventListener("change", ({ target }) => {
      if (target.type === "file" && target.files.length) this.send(target.files[0], target.name)
      if (target.type === "file") target.value = ""
    })
    const takesFiles = () => root.querySelector('input[type="file"]')
    root.addEventListener("dragover", (event) => takesFiles() && event.preventDefault())
    root.addEventListener("drop", (event) => {
      if (!takesFiles() || !event.dataTransfer.files.length) return
      event.preventDefault()
      this.send(event.dataTransfer.files[0])
    })
  }

  async send(file, purpose = "table") {
    this.sending = file
    await this.page.ask("begin_upload", [file.name, file.size, purpose])
    const wanted = () => this.sending === file && this.page.root.querySelector("[data-receiving]")
    for (let at = 0; wanted(); at += PIECE_BYTES) {
      const piece = await base64(file.slice(at, at + PIECE_BYTES))
      if (wanted()) await this.page.ask("add_to_upload", [piece])
    }
  }

  receive({ download, answered }) {
    // What was there when the page came into view has been received before.
    const isNew = answered > (this.received ?? answered)
    this.received = answered
    if (!isNew) return
    for (const { begin, piece, end } of download) {
      if (begin) this.pieces = []
      if (piece) this.pieces.push(new Blob([bytes(piece)]))
      if (end) save(new Blob(this.pieces.splice(0)), end)
    }
  }
}

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "")
    reader.onerror = reject
    reader.readAsDataURL(blob)
  })
}

function bytes(encoded) {
  const text = atob(encoded)
  const array = new Uint8Array(text.length)
  for (let i = 0; i < text.length; i++) array[i] = text.charCodeAt(i)
  return array
}

function save(blob, name) {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement("a"), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
