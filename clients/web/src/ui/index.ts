/** The base components. tokens.css has the colours and sizes, and base.css the layout classes. */

export { Button } from "./button";
export { Confirm, Dialog } from "./dialog";
export { Checkbox, Choice, Field, Form, Select, TextArea } from "./fields";
export { Await, Failure, Loading, Notice } from "./notices";
export { Name, Panel, Screen, Tabs, Tag } from "./screen";
export { QrCode, Share } from "./share";
export { Table, type Column } from "./table";
