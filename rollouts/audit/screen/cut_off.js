// The figures, dates and codes that a table's cells have no room for. The tree holds them whole,
// so a solution can read what no screenshot shows.
() =>
  [...document.querySelectorAll("td")]
    .filter((cell) => cell.scrollWidth > cell.clientWidth && !cell.querySelector("input, select, button:not(.figure)"))
    .map((cell) => cell.textContent.trim())
    .filter((text) => /\d/.test(text) && !/[a-z]{4}/.test(text) && !/[A-Z]{4}.* /.test(text))
