/** The base components. tokens.css has the colours and sizes, and base.css the layout classes. */

export { Button } from "./button";
export { Chart } from "./chart";
export { Confirm, Dialog } from "./dialog";
export { Checkbox, Choice, Field, Form, Select, TextArea } from "./fields";
export { More } from "./more";
export { Await, Failure, Loading, Notice } from "./notices";
export { Name, Panel, Screen, Tabs, Tag } from "./screen";
export { QrCode, Share } from "./share";
export { Table, type Column } from "./table";
