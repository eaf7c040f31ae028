import { render } from 'preact';
import { watchForSignInLink } from './data/session';
import { App } from './shell/app';
import './styles/index.css';

watchForSignInLink();
render(<App />, document.body);
