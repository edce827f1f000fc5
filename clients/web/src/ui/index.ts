/** The base components. tokens.css has the colours and sizes, and base.css the layout classes. */

export { Button } from "./button";
export { Chart } from "./chart";
export { CancelButton, Confirm, ConfirmButton, Dialog } from "./dialog";
export { Checkbox, Choice, Field, Form, Select, TimeField } from "./fields";
export { saveFile } from "./file";
export { More } from "./more";
export { Await, Failure, DelayNotice, Loading, Notice } from "./notices";
export { Name, PlayerLink } from "./name";
export { Panel, Screen, Tabs, Tag } from "./screen";
export { QrCode, Share } from "./share";
export { Table, type Column } from "./table";
