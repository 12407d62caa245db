import { mount } from 'svelte';
import type { DesktopBridge } from '../shared/desktop/commands.ts';
import App from './shell/App.svelte';
import { Desktop } from './shell/desktop.svelte.ts';
import './theme.css';

declare const stillframe: DesktopBridge<File>;

const desktop = new Desktop(stillframe);
await desktop.load();
mount(App, { target: document.body, props: { desktop } });
// Most of the page's code. It must not hold up the first picture, nor the first trace.
requestIdleCallback(() => void import('./trace/TraceView.svelte'));
