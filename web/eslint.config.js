import js from "@eslint/js";
import typescript from "typescript-eslint";

const markup = "/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/";

export default typescript.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: `:matches(Identifier, JSXIdentifier)[name=${markup}]`, message: "Names from a model stay text." },
      ],
    },
  },
  // These run partly in Node.js and partly in the browser.
  { files: ["tests/**"], rules: { "no-undef": "off" } },
);
