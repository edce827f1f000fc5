import { OperatorService } from "@pegboard/client/v1";
import { client } from "../shell";

export const operator = client.service(OperatorService);
