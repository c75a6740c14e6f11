// Browsers offer the clipboard only over HTTPS and on the own machine.
const button = document.getElementById("copy");
button.hidden = !navigator.clipboard;
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("password-link").textContent);
  button.textContent = button.dataset.done;
});
