import { ClubService, type LadderSettings } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { client, me, useLoad, useTask } from "../shell";
import { Button, Failure, Field, Form, Select, TimeField } from "../ui";
import { words } from "./words";

export type Settings = Omit<LadderSettings, "$typeName" | "deadline"> & {
  deadline?: { seconds: bigint };
};

export function SettingsForm(props: {
  now?: LadderSettings;
  action: string;
  onSave: (settings: Settings) => Promise<unknown>;
}) {
  const { now } = props;
  const [typed, setTyped] = useState({
    name: now?.name ?? "",
    clubId: now?.clubId ?? "",
    daily: String(now?.submissionsADay ?? 10),
    seconds: String(now?.moveSeconds ?? 1),
    precision: String(now?.precision ?? 15),
    deadline: now?.deadline ? new Date(Number(now.deadline.seconds) * 1000).toISOString() : "",
  });
  const field = (key: keyof typeof typed) => ({
    value: typed[key],
    onChange: (value: string) => setTyped((last) => ({ ...last, [key]: value })),
  });
  const clubs = useLoad(
    async (options) =>
      me.value ? (await client.service(ClubService).listClubs({}, options)).clubs : [],
    [],
  ).value?.filter((club) => club.memberCount > 0);
  const save = useTask(() =>
    props.onSave({
      name: typed.name,
      clubId: typed.clubId,
      submissionsADay: Number(typed.daily),
      moveSeconds: Number(typed.seconds),
      precision: Number(typed.precision),
      deadline: typed.deadline
        ? { seconds: BigInt(Math.floor(Date.parse(typed.deadline) / 1000)) }
        : undefined,
    }),
  );
  return (
    <Form onSubmit={save.run}>
      <Field label={words.name} required maxLength={60} {...field("name")} />
      {clubs?.[0] && (
        <Select
          label={words.who}
          options={[
            ["", words.withCode],
            ...clubs.map(
              ({ id, name, directors }) =>
                [id, words.ofClub(name || (directors[0]?.name ?? ""))] as const,
            ),
          ]}
          {...field("clubId")}
        />
      )}
      <TimeField label={words.deadline} {...field("deadline")} />
      <Field label={words.daily} type="number" min={1} max={100} {...field("daily")} />
      <Field
        label={words.moveSeconds}
        type="number"
        min={0.05}
        max={30}
        step="any"
        {...field("seconds")}
      />
      <Field
        label={words.precision}
        hint={words.precisionHint}
        type="number"
        min={5}
        max={200}
        {...field("precision")}
      />
      <Failure error={save.error} />
      <Button submit kind="primary" isBusy={save.isBusy}>
        {props.action}
      </Button>
    </Form>
  );
}
