// Runs before the first paint, which the page's own module does not, so that a chosen theme never starts as the other.

try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("meshferry.settings") ?? "").theme;
} catch {
  // Without stored settings the system's theme holds.
}
