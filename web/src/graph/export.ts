import { download } from "../ui";

const styled =
  "fill fill-opacity stroke stroke-width stroke-dasharray stroke-linecap opacity font-family font-size font-weight text-anchor";

/** Offers a part of an SVG picture as a file that needs no style sheet. */
export function export_svg(part: SVGElement, width: number, height: number, name: string) {
  const copy = part.cloneNode(true) as SVGElement;
  const copies = [...copy.querySelectorAll("*")];
  for (const [index, original] of [...part.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(original);
    const around = getComputedStyle(original.parentElement ?? part);
    for (const property of styled.split(" ")) {
      const value = style.getPropertyValue(property);
      const is_inherited = original.parentNode !== part && value === around.getPropertyValue(property);
      if (!is_inherited) copies[index]?.setAttribute(property, value);
    }
  }
  for (const control of copy.querySelectorAll(".grip")) control.remove();

  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  for (const [key, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    svg.setAttribute(key, `${value}`);
  }
  svg.style.background = getComputedStyle(part).getPropertyValue("--canvas");
  svg.append(...copy.childNodes);
  download(`${name}.svg`, new XMLSerializer().serializeToString(svg), "image/svg+xml");
}
