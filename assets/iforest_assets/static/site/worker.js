// Python runs here, so that the page stays alive while it works. See site/bridge.py.

import lockFileContents from "../python/lock.js"
import { loadPyodide } from "../python/pyodide.js"

const parts = {} // The page downloads them, since this thread is often too busy to.
const part = (name) => (parts[name] ??= Promise.withResolvers())
let bridge

// Pyodide asks for its own parts by name. Nothing else can be fetched from here.
globalThis.fetch = async (address) => {
  const packed = await part(String(address).split("/").at(-1)).promise
  const content = packed.stream().pipeThrough(new DecompressionStream("gzip"))
  return new Response(content, { headers: { "Content-Type": "application/wasm" } })
}

onmessage = async ({ data: { query, name, packed, replay, request } }) => {
  try {
    if (name) part(name).resolve(packed)
    if (replay) (await bridge).replay(replay)
    if (request) postMessage({ answer: await (await bridge).answer(request) })
    if (query !== undefined) await (bridge = start(query)).then(() => postMessage({ isReady: true }))
  } catch (error) {
    postMessage({ error: String(error) })
  }
}

async function start(query) {
  const script = new Blob([await (await fetch("pyodide.asm.mjs")).blob()], { type: "text/javascript" })
  const python = await loadPyodide({
    indexURL: "./",
    lockFileContents,
    createPyodideModule: (await import(URL.createObjectURL(script))).default,
    env: { PYTHONOPTIMIZE: "2" }, // The bytecode has no docstrings, and NumPy must be told.
  })
  await install(python, (await part("packages").promise).arrayBuffer())
  return python.pyimport("iforest_lab.site.bridge").start(query)
}

// See `joined` in site/packing.py.
async function install({ FS, pyimport, toPy }, packed) {
  const given = toPy(await packed)
  const unpacked = pyimport("compression.zstd").decompress(given)
  const bytes = unpacked.toJs()
  for (const copy of [given, unpacked]) copy.destroy()
  const [sitePackages] = pyimport("site").getsitepackages()
  const folders = new Set()
  let at = bytes.indexOf(10) + 1
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const path = `${sitePackages}/${name}`
    const folder = path.slice(0, path.lastIndexOf("/"))
    if (!folders.has(folder)) FS.mkdirTree(folder)
    folders.add(folder)
    FS.writeFile(path, bytes.subarray(at, (at += size)), { canOwn: true })
  }
}
