// The visitor's table is kept in their own browser, so that a reload or a lost connection does not
// lose it. All that is needed to get it back is in sessionStorage, which ends with the tab.

const SMALL_BYTES = 3e6 // sessionStorage holds about 5 MB
const STALE_MS = 7 * 24 * 3600 * 1000

class Keeper {
  stored = new Map() // by origin: false while a file is being stored, or if it cannot be

  // `visit` belongs to the history, so someone who opens the lab afresh in this tab gets nothing.
  constructor(page, visit) {
    this.page = page
    this.key = `iforest-lab/${visit}`
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault())
    page.root.addEventListener("click", ({ target }) => target.closest('[data-action="forget"]') && this.forget())
  }

  get isAtRisk() {
    return Boolean(this.failed) || [...this.stored.values()].includes(false)
  }

  // The lesson gives its keepsake with every answer.
  update(keepsake) {
    if (keepsake?.origins) this.keep(keepsake)
    else if (keepsake?.is_wanted && !this.hasTried) this.bringBack().catch(() => {})
  }

  keep(keepsake) {
    this.hasTried = true
    const origins = Object.values(keepsake.origins).filter((origin) => this.page.files.byOrigin.has(origin))
    for (const origin of this.stored.keys()) if (!origins.includes(origin)) this.discard(origin)
    for (const origin of origins) if (!this.stored.has(origin)) this.store(origin)
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ keepsake, origins }))
    } catch {
      this.fail()
    }
  }

  async store(origin) {
    const file = this.page.files.byOrigin.get(origin)
    const write = (record) => {
      if (this.stored.has(origin)) sessionStorage.setItem(`${this.key}/${origin}`, JSON.stringify({ name: file.name, ...record }))
    }
    this.stored.set(origin, false)
    try {
      try {
        if (file.size > SMALL_BYTES) throw new RangeError()
        write({ data: await base64(file) })
      } catch {
        write({ secret: await lockAway(origin, file) })
      }
      if (this.stored.has(origin)) this.stored.set(origin, true)
    } catch {
      if (this.stored.has(origin)) this.fail()
    }
  }

  async bringBack() {
    this.hasTried = true
    const { keepsake, origins } = JSON.parse(sessionStorage.getItem(this.key))
    const files = []
    for (const origin of origins) {
      const { name, data, secret } = JSON.parse(sessionStorage.getItem(`${this.key}/${origin}`))
      const file = new File([secret ? await unlock(origin, secret) : bytes(data)], name)
      this.page.files.byOrigin.set(origin, file)
      this.stored.set(origin, true)
      files.push({ origin, name, size: file.size })
    }
    // The visitor may have moved on meanwhile. The lesson asks again when they return.
    if (this.page.content.keepsake?.is_wanted) this.page.ask("bring_back", [keepsake, files])
    else this.hasTried = Boolean(this.page.content.keepsake)
  }

  forget() {
    for (const origin of this.stored.keys()) this.discard(origin)
    try {
      sessionStorage.removeItem(this.key)
    } catch {}
  }

  discard(origin) {
    this.stored.delete(origin)
    this.page.files.byOrigin.delete(origin)
    this.fail(false)
    inVault((files) => files.delete(origin)).catch(() => {})
    try {
      sessionStorage.removeItem(`${this.key}/${origin}`)
    } catch {}
  }

  fail(failed = true) {
    this.failed = this.page.root.toggleAttribute("data-unkept", failed)
  }
}

// A large file goes to IndexedDB, which outlives the tab. So it is encrypted, and its key does not.
async function lockAway(origin, file) {
  const secret = crypto.getRandomValues(new Uint8Array(44))
  const locked = new Blob([await crypto.subtle.encrypt(...(await cipher(secret)), await file.arrayBuffer())])
  await inVault((files) => {
    files.index("time").openCursor(IDBKeyRange.upperBound(Date.now() - STALE_MS)).onsuccess = ({ target }) => {
      target.result?.delete()
      target.result?.continue()
    }
    return files.put({ locked, time: Date.now() }, origin)
  })
  return [...secret]
}

async function unlock(origin, secret) {
  const { locked } = await inVault((files) => files.get(origin))
  return crypto.subtle.decrypt(...(await cipher(new Uint8Array(secret))), await locked.arrayBuffer())
}

async function cipher(secret) {
  const key = await crypto.subtle.importKey("raw", secret.slice(12), "AES-GCM", false, ["encrypt", "decrypt"])
  return [{ name: "AES-GCM", iv: secret.slice(0, 12) }, key]
}

function inVault(work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("iforest-lab")
    opening.onupgradeneeded = () => opening.result.createObjectStore("files").createIndex("time", "time")
    opening.onerror = reject
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite")
      const request = work(transaction.objectStore("files"))
      transaction.oncomplete = () => resolve(request.result)
      transaction.onabort = reject
      opening.result.close()
    }
  })
}
