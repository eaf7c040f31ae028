import { Router } from 'express';

export function serveConsole(): Router {
  return Router();
}
