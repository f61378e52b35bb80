"""A small file in each language that has a table. `spy` marks what the tests keep."""

SAMPLES = {
    "a.py": """
        import os, sys

        @cached
        def load(path: str, strict=True) -> dict:
            # Read it all.
            with open(path) as file:
                for line in file:
                    spy(line.strip(), [1, 2, 3])
            return {"path": os.path.abspath(path)}

        print(sys.argv)
    """,
    "a.js": """
        import fs, { readFile, writeFile as write } from "fs";

        export class Store extends Base {
          size = 0;
          async load(path, { strict }) {
            try {
              if (strict) {
                spy(await readFile(path), [1, 2, 3]);
              } else {
                write(`${path}.bak`);
              }
            } finally {
              fs.close();
            }
          }
        }
    """,
    "a.ts": """
        import { A, B } from "./types";

        interface Options { strict: boolean; depth?: number }

        @Injectable()
        export class Store<T> implements A, B {
          private load(path: string, options: Options): T | null {
            switch (path) {
              case "a":
                spy(options.depth! as number, [1, 2, 3]);
                break;
              default:
                return null;
            }
          }
        }
    """,
    "a.tsx": """
        const List = ({ items }: Props) => (
          <ul className="list" id="main">
            <li>first</li>
            <li onClick={() => spy(items, [1, 2, 3])}>second</li>
          </ul>
        );
    """,
    "a.go": """
        package store

        import (
        \t"fmt"
        \t"os"
        )

        type Store struct {
        \tSize int `json:"size"`
        }

        func (s *Store) Load(path string, strict bool) error {
        \tfor i := range os.Args {
        \t\tif strict {
        \t\t\tspy(path, []int{1, 2, 3})
        \t\t} else {
        \t\t\tfmt.Println(i)
        \t\t}
        \t}
        \treturn nil
        }
    """,
    "a.rs": """
        use std::{fs, io};

        #[derive(Debug, Clone)]
        pub struct Store {
            #[serde(default)]
            size: usize,
            name: String,
        }

        impl Store {
            /// Reads it all.
            #[inline]
            pub fn load(&self, path: &str) -> io::Result<()> {
                for line in fs::read(path)? {
                    spy(line, vec![1, 2, 3]);
                }
                Ok(())
            }
        }
    """,
    "A.java": """
        package store;

        import java.util.List;

        @Service
        public class Store extends Base implements Closeable, Runnable {
            private int size = 0, depth;

            /**
             * Reads it all.
             */
            @Override
            public void load(String path, List<String> lines) throws IOException {
                for (String line : lines) {
                    spy(line.trim(), new int[] {1, 2, 3});
                }
            }
        }
    """,
    "a.kt": """
        package store

        import java.io.File

        @Service
        class Store(val size: Int, name: String) : Base() {
            private fun load(path: String, strict: Boolean): Int {
                if (strict) {
                    spy(File(path), listOf(1, 2, 3))
                } else {
                    println("no $path")
                }
                return size + 1
            }
        }
    """,
    "build.gradle": """
        plugins {
            id 'java'
        }

        dependencies {
            implementation 'org.example:store:1.0'
            spy(path, [1, 2, 3])
        }
    """,
    "a.c": """
        #include <stdio.h>

        typedef struct { int size, depth; } store;
        enum mode { FAST, SAFE };

        #ifdef DEBUG
        static int verbose = 1;
        #endif

        static int load(store *s, enum mode mode) {
            for (int i = 0; i < s->size; i++) {
                if (mode == SAFE)
                    spy(i + 1, (int[]){1, 2, 3});
            }
            return 0;
        }
    """,
    "a.cpp": """
        #include <vector>

        namespace store {
        template <class T, int N>
        class Store : public Base {
          public:
            Store() : size(0), depth(1) {}
            void load(const std::vector<T> &lines) const override {
                for (auto line : lines) {
                    spy(line, {1, 2, 3});
                }
            }
        };
        }
    """,
    "a.cs": """
        using System;

        namespace Shop
        {
            [Serializable, Obsolete]
            public class Store : Base, IDisposable
            {
                public int Size { get; set; }

                public void Load(string path, bool strict)
                {
                    foreach (var line in Read(path))
                    {
                        spy(line, new[] { 1, 2, 3 });
                    }
                }
            }
        }
    """,
    "a.rb": """
        require "json"

        module Shop
          class Store < Base
            def load(path, strict = true)
              File.foreach(path) do |line|
                spy(line.strip, [1, 2, 3]) if strict
              end
            rescue IOError => error
              warn "failed: #{error}"
            end
          end
        end
    """,
    "a.php": """
        <?php
        use Shop\\{Base, Closeable};

        final class Store extends Base
        {
            public function load(string $path, bool $strict = true): void
            {
                foreach (file($path) as $line) {
                    spy(trim($line), [1, 2, 3]);
                }
            }
        }
    """,
    "a.R": """
        library(stats)

        load <- function(path, strict = TRUE) {
          lines <- readLines(path)
          for (line in lines) {
            if (strict) {
              spy(trimws(line), c(1, 2, 3))
            } else {
              print(line)
            }
          }
        }
        load("data.txt")
    """,
    "a.sql": """
        CREATE TABLE store (id int NOT NULL, name text);
        INSERT INTO store (id, name) VALUES (1, 'one'), (2, 'two');
        SELECT id, spy(name, 2) AS loud
        FROM store
        JOIN shelf ON shelf.id = store.id
        WHERE id IN (1, 2, 3) AND name <> 'none'
        ORDER BY id, name
        LIMIT 5;
    """,
    "a.sh": """
        #!/bin/sh
        set -e

        load() {
          for line in one two; do
            if [ -n "$line" ]; then
              cat "$1" | spy 1 2 3 > out.txt
            else
              echo none
            fi
          done
        }
        load data.txt
    """,
    "a.json": """
        {
          "name": "store",
          "shelves": [
            {"id": 1, "items": []},
            {"id": 2, "spy": [1, 2, 3], "note": "the top one"}
          ]
        }
    """,
    "a.yaml": """
        # The store.
        name: store
        shelves:
          - id: 1
            items: []
          - id: 2
            spy:
              - 1
              - 2
            note: "the top one"
    """,
    "a.toml": """
        name = "store"

        [shelves.top]
        id = 2
        spy = [1, 2, 3]
        size = {width = 1, height = 2}

        [[items]]
        id = 1
    """,
    "a.xml": """
        <?xml version="1.0"?>
        <!-- The store. -->
        <store name="main">
          <shelf id="1"/>
          <shelf id="2">
            <spy depth="1" width="2">the top one</spy>
          </shelf>
        </store>
    """,
    "a.html": """
        <!DOCTYPE html>
        <html>
          <head><title>Store</title><script>load(1)</script></head>
          <body class="wide">
            <p>first</p>
            <p id="spy" title="2" hidden>second <b>one</b></p>
          </body>
        </html>
    """,
    "a.css": """
        @import "base.css";

        @media (min-width: 40em) {
          h1, .shelf > li {
            color: red;
            margin: 0 spy(1, 2, 3) !important;
          }
        }
    """,
}
