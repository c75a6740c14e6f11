// What the server says about this page: region, language, limits and translated texts.

export const page = JSON.parse(document.getElementById("page-data").textContent);
export const texts = page.texts;

// Dates must match German letters and calendars, also where the locale has another calendar.
const locale = `${document.documentElement.lang}-u-ca-gregory-nu-latn-hc-h23`;

export function formatTime(moment, options) {
  return new Intl.DateTimeFormat(locale, options).format(new Date(moment));
}

export function chatAddress(region, language) {
  return `${location.pathname}?${new URLSearchParams({ region, language })}`;
}
