// Python runs here, so that the page stays alive while it works. See site/bridge.py.

import { loadPyodide } from "../../pyodide/pyodide.mjs"

let bridge

onmessage = ({ data }) => {
  if (data.request) bridge.answer(data.request).then((answer) => postMessage({ answer }))
  else start(data).catch((error) => postMessage({ error: String(error) }))
}

async function start({ query, bytes }) {
  const [python, packages] = await Promise.all([loadPyodide(), download("../../python.zip", bytes)])
  postMessage({ progress: 0.6 })
  python.unpackArchive(packages, "zip", { extractDir: python.sitePackages })
  python.pyimport("numpy")
  postMessage({ progress: 0.8 })
  bridge = python.pyimport("iforest_lab.site.bridge").Bridge(query)
  postMessage({ first: bridge.first() })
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
