// Keeps the whole of one build, so that the site works offline. site/build.py adds BUILD and FILES.

const HOME = registration.scope
const OURS = `iforest-lab ${HOME} ` // Another site on this origin has caches of its own.
const PATIENCE = 1000 // ms for the host to say whether there is a new build

self.oninstall = (event) => event.waitUntil(keepAll())

// This waits until no tab has the earlier build, which may still need its files.
self.onactivate = (event) => event.waitUntil(dropEarlier())

self.onfetch = (event) => {
  const { request } = event
  const [address] = request.url.split(/[?#]/)
  if (request.mode === "navigate" && [HOME, `${HOME}index.html`].includes(address)) event.respondWith(latestPage(request))
  else if (address.startsWith(`${HOME}lab-`)) event.respondWith(caches.match(address).then((kept) => kept ?? fetch(request)))
}

// The page comes last, so a cache that has it has everything.
async function keepAll() {
  const cache = await caches.open(OURS + BUILD)
  // A file's address changes with the build, so the copy that the page has just fetched will do.
  await Promise.all(FILES.map(async (file) => cache.put(file, await fetched(file, "force-cache"))))
  const page = await fetched(HOME, "no-cache").catch(() => fetched("index.html", "no-cache"))
  if (!(await page.clone().text()).includes(BUILD)) throw new Error("The host has another build by now.")
  await cache.put(HOME, page)
}

// A copy forgets any redirection, which a browser would refuse in a page.
async function fetched(address, cache) {
  const file = await fetch(address, { cache })
  if (!file.ok) throw new Error(`${address}: ${file.status}`)
  return new Response(file.body, file)
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(OURS))
}

async function dropEarlier() {
  const names = await ownCaches()
  await Promise.all(names.slice(0, names.indexOf(OURS + BUILD)).map((name) => caches.delete(name)))
  await clients.claim()
}

async function keptPage() {
  const pages = await Promise.all((await ownCaches()).map((cacheName) => caches.match(HOME, { cacheName })))
  return pages.findLast(Boolean)
}

async function latestPage(request) {
  const asked = fetch(request, { cache: "no-cache" })
  const latest = await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PATIENCE))]).catch(() => null)
  return latest && latest.status < 500 ? latest : ((await keptPage()) ?? asked)
}
