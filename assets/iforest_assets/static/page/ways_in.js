// The ways in which a page is made and joined to Python. The static site's is in static/site.

// The lab's own document. `openLab()` calls this with the styles, which stay within a shadow root.
function openOwnDocument(styles) {
  const page = new Page()
  const style = Object.assign(document.createElement("style"), { textContent: styles })
  document.getElementById("lab").attachShadow({ mode: "open" }).append(style, page.root)
  addEventListener("load", loadBokeh) // for the next lesson, if this one has no plots
  return page
}

// The server keeps the visit that it drew the first answer from, under this ticket.
function connectToServer(page, ticket) {
  const address = new URL(`ws${location.search}`, location.href).href.replace("http", "ws")
  const socket = new WebSocket(address, ["iforest-lab", ticket])
  const banner = document.getElementById("disconnected")
  socket.onopen = () => {
    banner.hidden = true
    page.connect((request) => socket.send(JSON.stringify(request)))
  }
  socket.onmessage = ({ data }) => page.receive(JSON.parse(data))
  socket.onclose = () => {
    if (page.send) return page.surroundings.disconnected()
    // It never opened, so nothing is lost. Behind a proxy that bars sockets, reloading would never end.
    Object.assign(banner, { hidden: false, textContent: page.content.frame.disconnected })
    setTimeout(connectToServer, 1500, page, ticket)
  }
}

// As a Panel component: see serving/embedding.py. It may be shown late, or in several places.
function renderInPanel({ model, el }) {
  const page = new Page(model.fonts)
  const take = (answer) => {
    if (answer.whole || answer.number === page.content.number + 1) page.receive(answer)
    else model.send_msg({ action: "draw", arguments: [], lesson: null })
  }
  el.append(page.root)
  page.connect((request) => model.send_msg(request))
  take({ ...JSON.parse(model.answer), download: [] })
  model.on("answer", () => take(JSON.parse(model.answer)))
  model.on("remove", () => page.close())
}
