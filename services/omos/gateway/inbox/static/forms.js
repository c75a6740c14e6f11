// The second half of a double click must not press a button: it may be another one by then, as when
// Send appears where Preview was.

document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
}, true);
