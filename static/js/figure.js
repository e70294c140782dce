// A factor has one role in a figure, so choosing it for a role swaps it with what was there.

const menus = [...document.querySelectorAll("[data-role]")];
let before = new Map(menus.map((menu) => [menu, menu.value]));

function swapInto(changed) {
  const [axis] = menus;
  const displaced = before.get(changed);
  const source = menus.find((menu) => menu !== changed && menu.value === changed.value);
  if (source === axis && !displaced) {
    // The axis can't stay empty, so the other factor moves there.
    const other = menus.find((menu) => menu !== changed && menu !== axis);
    axis.value = other.value;
    other.value = "";
  } else if (source) {
    source.value = displaced;
  }
  before = new Map(menus.map((menu) => [menu, menu.value]));
}

for (const menu of menus) menu.addEventListener("change", () => swapInto(menu));
