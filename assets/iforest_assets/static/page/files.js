// Files to and from the lesson, in pieces, so that a large one shows progress and blocks no one.

const PIECE_BYTES = 3 << 17

class Files {
  byOrigin = new Map() // those that the lesson may ask for

  constructor(page) {
    this.page = page
    const { root } = page
    root.addEventListener("change", ({ target }) => {
      if (target.type === "file" && target.files.length) this.offer(target.files[0], target.name)
      if (target.type === "file") target.value = ""
    })
    const takesFiles = () => root.querySelector('input[type="file"]')
    root.addEventListener("dragover", (event) => takesFiles() && event.preventDefault())
    root.addEventListener("drop", (event) => {
      if (!takesFiles() || !event.dataTransfer.files.length) return
      event.preventDefault()
      this.offer(event.dataTransfer.files[0], "table")
    })
  }

  offer(file, purpose) {
    const origin = randomName()
    this.byOrigin.set(origin, file)
    this.page.ask("begin_upload", [file.name, file.size, purpose, origin])
  }

  // The lesson says which piece it wants next, so an upload goes on after a look at another lesson.
  async send() {
    const wanted = () => ({ ...this.page.root.querySelector("[data-receiving]")?.dataset })
    if (this.isSending) return
    this.isSending = true
    try {
      for (let { receiving, received } = wanted(); this.byOrigin.has(receiving); { receiving, received } = wanted()) {
        const piece = await base64(this.byOrigin.get(receiving).slice(+received, +received + PIECE_BYTES))
        if (wanted().receiving === receiving) await this.page.ask("add_to_upload", [receiving, +received, piece])
      }
    } catch {
      this.page.ask("drop_upload", []) // The file has been moved or changed.
      toast(this.page.root, this.page.content.frame.failure, 8000)
    } finally {
      this.isSending = false
    }
  }

  receive(download) {
    for (const { begin, piece, end } of download) {
      if (begin) this.pieces = []
      if (piece) this.pieces.push(new Blob([bytes(piece)]))
      if (end) save(new Blob(this.pieces.splice(0)), end)
    }
  }
}

function randomName() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("")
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
