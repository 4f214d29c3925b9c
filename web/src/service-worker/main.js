// Serves the site from one complete, checked copy. A new version gets a copy of its own, and waits until no
// page of the old one is left, so the two never mix.

/* global SITE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// One origin may host the site under several paths.
const CACHE_PREFIX = `meshferry ${scope} `;
const CACHE = CACHE_PREFIX + SITE.version;

async function store() {
  const cache = await caches.open(CACHE);
  await Promise.all(
    Object.entries(SITE.files).map(async ([path, integrity]) => {
      // The hash turns away a file of another version, which a host may give while it is being updated.
      const response = await fetch(path, { integrity, cache: "no-cache" });
      // A copy, because a page cannot be opened from a response that was redirected.
      await cache.put(path, new Response(response.body, response));
    }),
  );
}

async function takeOver() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const path = request.url.split(/[?#]/)[0];
  return (await caches.match(path === scope ? "index.html" : path, { cacheName: CACHE })) ?? fetch(request);
}

/** @param {ExtendableMessageEvent} event */
async function updateIfAlone({ source }) {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const own = pages.filter(({ url }) => [scope, `${scope}index.html`].includes(url.split(/[?#]/)[0]));
  if (own.length > 1) source?.postMessage("other tabs are open");
  else await worker.skipWaiting();
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("message", (event) => event.waitUntil(updateIfAlone(event)));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});
