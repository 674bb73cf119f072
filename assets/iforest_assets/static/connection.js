// When the connection drops: say so, wait for the server, and reload. The link holds the state.

addEventListener("lab-disconnected", () => {
  document.getElementById("disconnected").hidden = false
  const knock = async () => {
    const answer = await fetch("assets/icon.svg", { cache: "no-store" }).catch(() => null)
    if (answer?.ok) location.reload()
    else setTimeout(knock, 1000)
  }
  setTimeout(knock, 1000)
}, { once: true })
