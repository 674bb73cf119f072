// The lecturer's page is told when the room has changed, and then asks to be drawn again.

function watchRoom(page) {
  if (!page.watchesHands) {
    page.watchesHands = true
    // A count that has just been typed must be sent before the clicker moves on.
    page.root.addEventListener("keydown", ({ target, code }) => {
      if (target.dataset.change === "room_hands" && code.startsWith("Page")) target.blur()
    })
  }
  if (page.roomSocket || !page.root.querySelector("[data-leads-room]")) return
  page.roomSocket = new WebSocket(new URL("room/projector", location.href).href.replace("http", "ws"))
  page.roomSocket.onmessage = () => {
    if (!page.waiting.some(({ action }) => action === "room_refresh")) page.ask("room_refresh", [])
  }
  page.roomSocket.onclose = () => setTimeout(() => {
    page.roomSocket = null
    if (!page.root.inert) watchRoom(page)
  }, 1000)
}
