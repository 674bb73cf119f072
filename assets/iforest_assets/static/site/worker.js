// Python runs here, so that the page stays alive while it works. See site/bridge.py.

import { loadPyodide } from "../../pyodide/pyodide.mjs"

const LOCAL = { PANEL_CDN_ROOT: new URL("../vendor/", location).href } // Panel's styles
let bridge

onmessage = ({ data }) => {
  if (data.patch) bridge.receive(data.patch)
  else start(data).catch((error) => postMessage({ error: String(error) }))
}

async function start({ query, bytes }) {
  const [python, packages] = await Promise.all([loadPyodide({ env: LOCAL }), download("../../python.zip", bytes)])
  postMessage({ progress: 0.6 })
  python.unpackArchive(packages, "zip", { extractDir: python.sitePackages })
  for (const [name, progress] of [["numpy", 0.7], ["bokeh.models", 0.8], ["panel", 0.95]]) {
    python.pyimport(name)
    postMessage({ progress })
  }
  bridge = python.pyimport("iforest_lab.site.bridge").Bridge(query, (patch) => postMessage({ patch }))
  postMessage({ first: bridge.first })
}

async function download(path, bytes) {
  let received = 0
  const counter = new TransformStream({
    transform(piece, next) {
      postMessage({ progress: (0.5 * (received += piece.length)) / bytes })
      next.enqueue(piece)
    },
  })
  return new Response((await fetch(path)).body.pipeThrough(counter)).arrayBuffer()
}
