// A factor has one role in a figure, so choosing it for a role swaps it with what was there.

const menus = [...document.querySelectorAll("[data-role]")];

function swapInto(changed) {
  const [axis, colour] = menus;
  const source = menus.find((menu) => menu !== changed && menu.value === changed.value);
  if (!source) return;
  const choices = [...colour.options].map((option) => option.value);
  const displaced = choices.find((choice) => menus.every((menu) => menu.value !== choice));
  if (source === axis && !displaced) {
    // The axis can't stay empty, so the other factor moves there.
    const other = menus.find((menu) => menu !== changed && menu !== axis);
    axis.value = other.value;
    other.value = "";
  } else {
    source.value = displaced;
  }
}

for (const menu of menus) menu.addEventListener("change", () => swapInto(menu));
