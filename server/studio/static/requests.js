// What both of the studio's pages ask of the server.

export function complain(text) {
  const problem = document.getElementById("problem");
  problem.textContent = text;
  problem.hidden = !text;
}

// Goes to a new or resumed recording, or throws the reason why there is none.
export async function begin(wanted) {
  const response = await fetch("/studio/drafts", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(wanted),
  });
  const { url, detail } = await response.json();
  if (!response.ok) throw new Error(detail[0]?.msg ?? detail);
  location.assign(url);
}
