import { Name } from "../ui";
import { useLive } from "./live";
import { placeName } from "./wording";
import { words } from "./words";

/** The winners of a tournament that has finished. */
export function Winners() {
  const { model } = useLive();
  const { winners, finalPlaces, yourEntrant } = model.state;
  const own = finalPlaces.find((place) => place.entrant === yourEntrant);
  return (
    <section class="winners baize stack">
      <svg viewBox="0 0 48 48" aria-hidden="true">
        <path d="M14 6h20v13a10 10 0 0 1-20 0zM21.5 28h5v9h-5zM15 37h18l2 6H13z" />
        <path class="handles" d="M14 10H7v4a8 8 0 0 0 8 8M34 10h7v4a8 8 0 0 1-8 8" />
      </svg>
      <h2 class="eyebrow">{winners.length > 0 ? words.winners(winners.length) : words.finished}</h2>
      {winners.map((number) => (
        <p key={number} class="headline">
          <Name>{model.name(number)}</Name>
        </p>
      ))}
      {own && !winners.includes(yourEntrant) && (
        <p class="own-place">{words.yourPlace(placeName(own), finalPlaces.length)}</p>
      )}
    </section>
  );
}
