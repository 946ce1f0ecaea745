#!/bin/sh
grep -qf pattern.txt words.c
