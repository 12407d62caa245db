// The entry of an exported web page.
import { mount } from 'svelte';
import { type Report, REPORT_DATA_ID } from '../../shared/exports/report.ts';
import '../theme.css';
import ReportPage from './ReportPage.svelte';

const report = JSON.parse(document.getElementById(REPORT_DATA_ID)?.textContent ?? '') as Report;
mount(ReportPage, { target: document.body, props: { report } });
