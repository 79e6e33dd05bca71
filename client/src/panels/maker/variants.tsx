import type { JSX } from "preact";
import type { Maker } from "../../map/maker";
import { MAX_VARIANTS } from "../../model/made";
import { Icon } from "../icon";

interface Props {
  label: string;
  count: number;
  value: number | null;
  set: (variant: number | null) => void;
}

export function VariantSelect({ label, count, value, set }: Props): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={({ currentTarget: { value } }) => set(value === "" ? null : Number(value))}
    >
      <option value="">In every run</option>
      {Array.from({ length: count }, (_, variant) => (
        <option key={variant} value={variant}>
          In variant {variant + 1}
        </option>
      ))}
    </select>
  );
}

/** Chooses the variant that is on show, and that new pieces go into. */
export function Variants({ maker }: { maker: Maker }): JSX.Element {
  const [count, variant] = [maker.plan.value.variants, maker.variant.value];
  return (
    <div class="row variants">
      {count > 0 && (
        <VariantSelect
          label="Variant on show"
          count={count}
          value={variant}
          set={(chosen) => maker.showVariant(chosen)}
        />
      )}
      <button
        type="button"
        class="button"
        aria-label="Add a variant"
        title="Each run draws one variant. Pieces that belong together, such as a clue and the safe way, share one."
        disabled={count >= MAX_VARIANTS}
        onClick={() => maker.addVariant()}
      >
        <Icon name="plus" />
        Variant
      </button>
      {variant !== null && (
        <button
          type="button"
          class="tool"
          aria-label="Remove this variant"
          title="Remove this variant, and its pieces"
          onClick={() => maker.removeVariant()}
        >
          <Icon name="trash" />
        </button>
      )}
    </div>
  );
}
