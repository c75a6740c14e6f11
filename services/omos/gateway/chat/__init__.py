"""The newcomer's web page. The server renders its frame; its scripts use the JSON API.

The scripts are ES modules with no build step, except that `exit.js` is plain, so that it runs
first. They never parse HTML, and must not nest template literals, which the minifier breaks. There
is no service worker, since it would leave a trace on the phone, and no voice that works through the
network. Dates use the Gregorian calendar and Western digits, as German letters do.
"""
