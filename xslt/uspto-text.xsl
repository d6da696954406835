<!-- Patent Public Search: the HTML text view of one document. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:str="http://exslt.org/strings"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re str">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:template match="/html[contains(head/title, ' - Patent Public Search') and .//header and .//h2]">
    <!-- The front page and the classes are pairs of paragraphs: a label, then its value. -->
    <xsl:variable name="labels" select="(.//section | .//article)[contains(@class, 'grid-container-12')]/p"/>
    <xsl:variable name="headings" select=".//h3"/>
    <xsl:variable name="filed" select="p:value($labels, 'Filed:') | p:value($labels, 'Filed (or PCT Filed):')"/>
    <page>
      <patent>
        <number><xsl:value-of select="substring-before(head/title, ' - ')"/></number>
        <title><xsl:value-of select=".//h2"/></title>
        <abstract>
          <xsl:value-of select="p:unescaped(p:lines($headings[. = 'Abstract']/following-sibling::*))"/>
        </abstract>
        <claims><xsl:value-of select="p:unescaped(p:lines($headings[. = 'Claims']/following-sibling::*))"/></claims>
        <xsl:if test="$descriptions">
          <description>
            <xsl:value-of select="p:lines($headings[. = 'Background/Summary' or . = 'Description']
                /following-sibling::*)"/>
          </description>
        </xsl:if>

        <published>
          <xsl:value-of select="p:value(.//header//span, 'Date of ') | p:value(.//header//span, 'Publication Date')"/>
        </published>
        <filed><xsl:value-of select="$filed"/></filed>
        <application><xsl:value-of select="p:us-application(p:value($labels, 'Appl. No.:'))"/></application>
        <xsl:apply-templates select="p:value($labels, 'Family ID:')" mode="family"/>

        <xsl:for-each select="$filed | p:value($labels, 'PCT Filed:')">
          <priority><xsl:value-of select="."/></priority>
        </xsl:for-each>
        <priority-application><xsl:value-of select="p:value($labels, 'PCT No')"/></priority-application>
        <xsl:for-each select="$headings[. = 'Foreign Application Priority Data']
            /following-sibling::div[position() mod 3 = 1]">
          <priority-application><xsl:value-of select="p:number(., following-sibling::div[1])"/></priority-application>
          <priority><xsl:value-of select="following-sibling::div[2]"/></priority>
        </xsl:for-each>
        <xsl:variable name="related"
                      select="p:clean(p:lines($headings[. = 'Related U.S. Application Data']/following-sibling::*))"/>
        <xsl:call-template name="related-filings"><xsl:with-param name="text" select="$related"/></xsl:call-template>
        <!-- Before 2005 this is prose. An application that is only "related to" another claims nothing from it. -->
        <xsl:variable name="prose" select="re:match($related,
            '(?:continuation|division|benefit of|priority)(?:(?!related to).)*', 'gi')"/>
        <xsl:for-each select="re:match(str:concat($prose), '(?&lt;=filed )(?:on )?[A-Z][a-z.]+ [0-9]+, [0-9]{4}', 'g')">
          <priority><xsl:value-of select="re:replace(., '^on ', '', '')"/></priority>
        </xsl:for-each>

        <xsl:variable name="assignees" select="p:value($labels, 'Assignee')//strong"/>
        <!-- Only a person's name has a semicolon, and a person who applies is the inventor. -->
        <xsl:for-each select="$assignees | p:value($labels, 'Applicant')//strong[not($assignees or contains(., ';'))]">
          <assignee><xsl:value-of select="p:person(.)"/></assignee>
        </xsl:for-each>
        <xsl:for-each select="p:value($labels, 'Inventor')//strong">
          <inventor><xsl:value-of select="p:person(.)"/></inventor>
        </xsl:for-each>

        <!-- "CPC:", with a colon, is the examiner's field of search. -->
        <xsl:for-each select="p:codes($labels[normalize-space() = 'CPC']/following-sibling::*[1])">
          <cpc><xsl:value-of select="."/></cpc>
        </xsl:for-each>
        <!-- Older documents have their IPC codes under the label of the Locarno classes. -->
        <xsl:for-each select="p:codes(concat(p:value($labels, 'Int. Cl.:'), ' ', p:value($labels, 'LOC Cl.:')))">
          <ipc><xsl:value-of select="."/></ipc>
        </xsl:for-each>

        <xsl:for-each select=".//section[@id = 'refCited']/span[contains(@class, 'grid-col-start-1 ')]
                              [not(contains(@class, 'text-bold'))]">
          <cited>
            <xsl:choose>
              <xsl:when test="starts-with(preceding-sibling::h4[1], 'FOREIGN')">
                <xsl:value-of select="p:number(following-sibling::span[2], .)"/>
              </xsl:when>
              <xsl:otherwise><xsl:value-of select="."/></xsl:otherwise>
            </xsl:choose>
          </cited>
        </xsl:for-each>
      </patent>
    </page>
  </xsl:template>

  <func:function name="p:value">
    <xsl:param name="labels"/>
    <xsl:param name="label"/>
    <func:result select="$labels[starts-with(normalize-space(), $label)][1]/following-sibling::*[1]"/>
  </func:function>

  <!-- These pages are not wrapped, so the end of a line in the claims means as much as a <br>. -->
  <xsl:template mode="lines" match="text()"><xsl:value-of select="."/></xsl:template>
</xsl:stylesheet>
