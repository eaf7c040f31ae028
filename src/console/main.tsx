import { options, render } from 'preact';
import { watchForSignInLink } from './data/session';
import { App } from './shell/app';
import { ignoreStraySecondClicks } from './shell/double-click';
import './styles/index.css';

// A page asks for its data in effects, which would otherwise wait for a frame to be painted first.
options.requestAnimationFrame = (runEffects) => setTimeout(runEffects);

watchForSignInLink();
ignoreStraySecondClicks();
render(<App />, document.body);
